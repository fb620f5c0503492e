#include "service/dashboard/mjpeg_streams.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/clock.h"
#include "service/dashboard/picture.h"
#include "service/http/query.h"

namespace tagd {
namespace {

constexpr int kLeastSidePx = 80;

/// The number that a value starts with, or 0. Dashboards send 0 or -1 for "as you like".
int number_in(const HttpRequest& request, const std::string& key) {
  const std::string text = query_text(request, key);
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string part_of(const std::string& jpeg) {
  return "--picture\r\nContent-Type: image/jpeg\r\nContent-Length: " + std::to_string(jpeg.size()) +
         "\r\n\r\n" + jpeg + "\r\n";
}

}  // namespace

HttpResponse MjpegStreams::open(const std::string& camera, const HttpRequest& request) {
  if (remaining_viewers().size() >= kMaxViewers) return refusal(503, "too many streams are open");
  const auto viewer = std::make_shared<Viewer>();
  viewer->camera = camera;
  if (const int width = number_in(request, "resolution"); width > 0)
    viewer->side_px = std::clamp(width, kLeastSidePx, kMaxPreviewSidePx);
  if (const int fps = number_in(request, "fps"); fps > 0)
    viewer->interval = std::chrono::nanoseconds(std::chrono::seconds(1)) / fps;

  const auto viewers = viewers_.lock();
  viewers->push_back(viewer);
  has_viewers_ = true;
  return {.content_type = "multipart/x-mixed-replace;boundary=picture",
          .feed = [viewer] { return std::exchange(*viewer->part.lock(), {}); }};
}

void MjpegStreams::show(const std::string& camera, const GrayView& gray) {
  const std::chrono::nanoseconds now = monotonic_now();
  std::map<int, std::string> parts_by_scale;
  for (const auto& viewer : remaining_viewers()) {
    if (viewer->camera != camera || now < viewer->due) continue;
    viewer->due = std::max(viewer->due + viewer->interval, now + viewer->interval / 2);
    const int scale = preview_scale(gray.width, gray.height, viewer->side_px);
    std::string& part = parts_by_scale[scale];
    if (part.empty()) part = part_of(shrunk_jpeg(gray, scale));
    viewer->part.replace(part);
  }
}

std::vector<std::shared_ptr<MjpegStreams::Viewer>> MjpegStreams::remaining_viewers() {
  std::vector<std::shared_ptr<Viewer>> remaining;
  const auto viewers = viewers_.lock();
  for (const auto& viewer : *viewers) {
    if (auto owned = viewer.lock()) remaining.push_back(std::move(owned));
  }
  viewers->assign(remaining.begin(), remaining.end());
  has_viewers_ = !remaining.empty();
  return remaining;
}

}  // namespace tagd
