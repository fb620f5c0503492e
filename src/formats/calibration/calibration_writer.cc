#include "formats/calibration/calibration_writer.h"

#include <algorithm>
#include <array>
#include <span>
#include <sstream>

#include "base/document/json_writer.h"

namespace tagd {
namespace {

void write_matrix(std::ostream& out, const char* name, std::size_t rows,
                  std::span<const double> numbers) {
  out << name << ":\n  rows: " << rows << "\n  cols: " << numbers.size() / rows << "\n  data: [";
  for (std::size_t i = 0; i < numbers.size(); ++i)
    out << (i > 0 ? ", " : "") << exact_text(numbers[i]);
  out << "]\n";
}

/// Each letter is the key of one number.
void write_object(std::ostream& out, std::string_view letters, std::span<const double> numbers) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    out << (i > 0 ? ", \"" : "{\"") << letters[i] << "\": " << exact_text(numbers[i]);
  }
  out << '}';
}

}  // namespace

std::string to_yaml(const Lens& lens) {
  const std::span<const double> k = lens.coefficients;
  const auto suffices = [&](std::size_t count) {
    return std::ranges::all_of(k.subspan(count), [](double value) { return value == 0; });
  };
  const bool is_fisheye = lens.model == LensModel::kFisheye;
  const std::size_t count = is_fisheye ? 4 : suffices(5) ? 5 : suffices(8) ? 8 : 12;
  const char* const standard_name = count == 5 ? "plumb_bob" : "rational_polynomial";

  std::ostringstream out;
  out << "image_width: " << lens.width << "\nimage_height: " << lens.height << '\n';
  write_matrix(out, "camera_matrix", 3,
               std::array<double, 9>{lens.fx, 0, lens.cx, 0, lens.fy, lens.cy, 0, 0, 1});
  out << "distortion_model: " << (is_fisheye ? "equidistant" : standard_name) << '\n';
  write_matrix(out, "distortion_coefficients", 1, k.first(count));
  return out.str();
}

std::string to_json(const Layout& layout) {
  std::ostringstream out;
  out << R"({"field": {"length": )" << exact_text(layout.length_m) << R"(, "width": )"
      << exact_text(layout.width_m) << R"(}, "tags": [)";
  for (const LayoutTag& tag : layout.tags) {
    out << (&tag == layout.tags.data() ? "\n" : ",\n") << R"({"ID": )" << tag.id;
    if (tag.family) out << R"(, "family": ")" << family_name(*tag.family) << '"';
    if (tag.size_m) out << R"(, "size_m": )" << exact_text(*tag.size_m);
    write_object(out << R"(, "pose": {"translation": )", "xyz", tag.pose.translation_m);
    write_object(out << R"(, "rotation": {"quaternion": )", "WXYZ", tag.pose.rotation);
    out << "}}}";
  }
  out << "]}\n";
  return out.str();
}

}  // namespace tagd
