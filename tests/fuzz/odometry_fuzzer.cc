// Reads odometry from a CSV file, a WPILib log and a ROS message.

#include "base/bytes.h"
#include "formats/odometry/odometry_file.h"
#include "formats/ros/odometry_message.h"
#include "tests/support/files.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  static tagd::TempFolder folder;
  const std::string_view bytes = tagd::as_text({data, size});
  if (bytes.starts_with('\0')) {
    tagd::parse_odometry_message(bytes);
  } else {
    tagd::read_odometry(folder.write("odometry", bytes));
  }
  return 0;
} catch (const tagd::InputError&) {
  return 0;
}
