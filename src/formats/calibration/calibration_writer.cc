#include <locale>
#include <span>
#include <sstream>

#include "base/document/json_writer.h"
#include "formats/calibration_terms.h"
#include "tagd/calibration.h"

namespace tagd {
namespace {

void write_matrix(std::ostream& out, const char* name, std::size_t rows,
                  std::span<const double> numbers) {
  out << name << ":\n  rows: " << rows << "\n  cols: " << numbers.size() / rows << "\n  data: [";
  for (std::size_t i = 0; i < numbers.size(); ++i)
    out << (i > 0 ? ", " : "") << exact_text(numbers[i]);
  out << "]\n";
}

}  // namespace

std::string to_yaml(const Lens& lens, std::string_view camera_name) {
  const RosLensTerms terms = ros_terms_of(lens);
  std::ostringstream out;
  out.imbue(std::locale::classic());  // The caller's might write 1280 as 1,280.
  out << "camera_name: \"";
  for (const char letter : camera_name) out << (std::isalnum(letter, out.getloc()) ? letter : '_');
  out << "\"\nimage_width: " << lens.width << "\nimage_height: " << lens.height << '\n';
  write_matrix(out, "camera_matrix", 3, terms.k);
  out << "distortion_model: " << terms.model << '\n';
  write_matrix(out, "distortion_coefficients", 1, terms.d);
  write_matrix(out, "rectification_matrix", 3, terms.r);
  write_matrix(out, "projection_matrix", 3, terms.p);
  return out.str();
}

}  // namespace tagd
