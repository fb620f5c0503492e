// Reads a CameraInfo message, as the calibration of a raw and of a rectified topic.

#include "formats/ros/camera_info.h"
#include "tagd/calibration.h"
#include "tests/fuzz/fuzzer.h"

void tagd::fuzz(std::string_view input) {
  for (const char* topic : {"/front/image_raw", "/front/image_rect"})
    accepts([&] { parse_calibration(camera_info_as_json(input, topic)); });
}
