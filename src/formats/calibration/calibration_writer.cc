#include <algorithm>
#include <array>
#include <locale>
#include <span>
#include <sstream>

#include "base/document/json_writer.h"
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
  const std::span<const double> k = lens.coefficients;
  const auto suffices = [&](std::size_t count) {
    return std::ranges::all_of(k.subspan(count), [](double value) { return value == 0; });
  };
  const bool is_fisheye = lens.model == LensModel::kFisheye;
  const std::size_t count = is_fisheye ? 4 : suffices(5) ? 5 : suffices(8) ? 8 : 12;
  const char* const standard_name = count == 5 ? "plumb_bob" : "rational_polynomial";

  std::ostringstream out;
  out.imbue(std::locale::classic());  // The caller's might write 1280 as 1,280.
  out << "camera_name: \"";
  for (const char letter : camera_name) out << (std::isalnum(letter, out.getloc()) ? letter : '_');
  out << "\"\nimage_width: " << lens.width << "\nimage_height: " << lens.height << '\n';
  write_matrix(out, "camera_matrix", 3,
               std::array<double, 9>{lens.fx, 0, lens.cx, 0, lens.fy, lens.cy, 0, 0, 1});
  out << "distortion_model: " << (is_fisheye ? "equidistant" : standard_name) << '\n';
  write_matrix(out, "distortion_coefficients", 1, k.first(count));
  write_matrix(out, "rectification_matrix", 3, std::array<double, 9>{1, 0, 0, 0, 1, 0, 0, 0, 1});
  write_matrix(out, "projection_matrix", 3,
               std::array<double, 12>{lens.fx, 0, lens.cx, 0, 0, lens.fy, lens.cy, 0, 0, 0, 1, 0});
  return out.str();
}

}  // namespace tagd
