#include "calibrate/lens/ros_file.h"

#include <cctype>

#include "formats/calibration/calibration_writer.h"

namespace tagd {

std::string to_ros_file(const Lens& lens, std::string_view camera_name,
                        std::span<const std::string> remarks) {
  std::string text;
  for (const std::string& remark : remarks) text += "# " + remark + '\n';
  text += "camera_name: \"";
  for (const char letter : camera_name) {
    text += std::isalnum(static_cast<unsigned char>(letter)) != 0 ? letter : '_';
  }
  return text + "\"\n" + to_yaml(lens) +
         "rectification_matrix:\n  rows: 3\n  cols: 3\n  data: [1, 0, 0, 0, 1, 0, 0, 0, 1]\n"
         "projection_matrix:\n  rows: 3\n  cols: 4\n  data: [" +
         exact_text(lens.fx) + ", 0, " + exact_text(lens.cx) + ", 0, 0, " + exact_text(lens.fy) +
         ", " + exact_text(lens.cy) + ", 0, 0, 0, 1, 0]\n";
}

}  // namespace tagd
