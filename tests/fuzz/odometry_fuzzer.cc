// Reads odometry from a CSV file, a WPILib log and a ROS message.

#include "formats/odometry/odometry_file.h"
#include "formats/ros/odometry_message.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/support/files.h"

void tagd::fuzz(std::string_view input) {
  static TempFolder folder;
  if (input.starts_with('\0')) {
    parse_odometry_message(input);
  } else {
    read_odometry(folder.write("odometry", input));
  }
}
