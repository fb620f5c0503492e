// Takes the place of gst_camera.cc under -DTAGD_GSTREAMER=OFF.

#include "sources/gstreamer/gst_camera.h"

namespace tagd {

std::unique_ptr<Source> open_gst_camera(const std::string& /*description*/, PixelPool& /*pool*/) {
  throw CameraError("this tagd was built with TAGD_GSTREAMER=OFF, and opens no gst: source");
}

}  // namespace tagd
