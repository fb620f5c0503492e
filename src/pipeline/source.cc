#include "pipeline/source.h"

#include "sources/gstreamer/gst_camera.h"
#include "sources/v4l2/v4l2_camera.h"

namespace tagd {

bool is_live_source(std::string_view source) {
  return source.starts_with(kGstPrefix) ||
         (source.starts_with("/dev/") && !source.starts_with("/dev/shm/"));
}

std::unique_ptr<Camera> open_camera(const CameraRequest& request) {
  if (request.source.starts_with(kGstPrefix)) {
    return open_gst_camera(request.source.substr(kGstPrefix.size()));
  }
  std::unique_ptr<VideoDevice> device = open_video_device(request.source);
  return open_v4l2_camera(std::move(device), request);
}

}  // namespace tagd
