#include "service/dashboard/preview_message.h"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "detect/core/lens.h"
#include "draw/projection.h"
#include "formats/result/json_report.h"
#include "service/dashboard/picture.h"
#include "service/dashboard/picture_quality.h"

namespace tagd {
namespace {

/// The pixels of a tag's origin and of the tips of its axes, or none if the lens does not see all.
std::vector<Point> axes_of(const Detection& tag, const Pose& pose, const Lens& lens) {
  double side_px = 0;
  for (std::size_t i = 0; i < tag.corners.size(); ++i) {
    const Point from = tag.corners[i];
    const Point to = tag.corners[(i + 1) % tag.corners.size()];
    side_px = std::max(side_px, std::hypot(to.x - from.x, to.y - from.y));
  }
  const double length_m = 0.7 * side_px * pose.translation_m[2] / lens.fx;
  const LensMap<double> map(lens);
  std::vector<Point> pixels;
  for (const Vector3& point : {Vector3{}, {length_m, 0, 0}, {0, length_m, 0}, {0, 0, length_m}}) {
    const auto [x, y, z] = RigidTransform::of(pose) * point;
    if (z <= 0 || !map.reaches({x / z, y / z})) return {};
    const auto pixel = map.project({x / z, y / z});
    pixels.push_back({pixel.x, pixel.y});
  }
  return pixels;
}

void write_axes(std::ostream& json, const FrameReport& report, const std::optional<Lens>& lens) {
  for (std::size_t i = 0; i < report.result.detections.size(); ++i) {
    json << (i == 0 ? "[" : ",[");
    if (lens && i < report.poses.tags.size() && report.poses.tags[i]) {
      const char* separator = "";
      for (const auto [x, y] : axes_of(report.result.detections[i], report.poses.tags[i]->pose,
                                       lens_for_frame(*lens, report.width, report.height))) {
        json << std::exchange(separator, ",") << '[' << x << ',' << y << ']';
      }
    }
    json << ']';
  }
}

}  // namespace

std::string preview_message(const GrayView& gray, const FrameReport& report,
                            const std::optional<Lens>& lens) {
  const int scale = preview_scale(gray.width, gray.height);
  const PictureQuality quality = measure_quality(gray, report.result.detections);
  std::ostringstream json;
  json << R"({"scale":)" << scale << R"(,"edge_width_px":)"
       << (quality.edge_width_px ? std::to_string(*quality.edge_width_px) : "null")
       << R"(,"clipped_share":)" << quality.clipped_share << R"(,"mean_level":)"
       << quality.mean_level << R"(,"axes":[)";
  write_axes(json, report, lens);
  json << R"(],"result":)" << to_json(report) << "}\n";
  return json.str() + shrunk_jpeg(gray, scale);
}

}  // namespace tagd
