// Reads a CameraInfo message, as the calibration of a raw and of a rectified topic.

#include "base/bytes.h"
#include "formats/ros/camera_info.h"
#include "tagd/calibration.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const char* topic : {"/front/image_raw", "/front/image_rect"}) {
    try {
      tagd::parse_calibration(tagd::camera_info_as_json(tagd::as_text({data, size}), topic));
    } catch (const tagd::InputError&) {
      // As most should be.
    }
  }
  return 0;
}
