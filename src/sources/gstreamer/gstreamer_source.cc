#include "sources/gstreamer/gst_camera.h"

namespace tagd {

SourceKind gstreamer_source() {
  static constexpr std::string_view kPrefix = "gst:";
  return {.description = "a GStreamer pipeline",
          .nature = SourceNature::kLive,
          .claims = [](const std::string& source) { return source.starts_with(kPrefix); },
          .open =
              [](const SourceRequest& request) {
                return open_gst_camera(request.place.substr(kPrefix.size()), request.pool);
              },
          .start_time = std::chrono::seconds(10)};
}

}  // namespace tagd
