#include "service/dashboard/preview_message.h"

#include <algorithm>
#include <cmath>

#include "formats/result/json_report.h"
#include "formats/result/mirror.h"
#include "service/dashboard/picture.h"
#include "service/dashboard/picture_quality.h"
#include "tagd/projector.h"

namespace tagd {
namespace {

constexpr int kDigits = 6;

/// The pixels of a tag's origin and of the tips of its axes, or none if the lens does not see all.
std::vector<Point> axes_of(const Detection& tag, const Pose& pose, const Lens& lens) {
  double side_px = 0;
  for (std::size_t i = 0; i < tag.corners.size(); ++i) {
    const Point from = tag.corners[i];
    const Point to = tag.corners[(i + 1) % tag.corners.size()];
    side_px = std::max(side_px, std::hypot(to.x - from.x, to.y - from.y));
  }
  const double length_m = 0.7 * side_px * pose.translation_m[2] / lens.fx;
  const Projector projector(lens);
  std::vector<Point> pixels;
  using Place = std::array<double, 3>;
  for (const Place& point : {Place{}, {length_m, 0, 0}, {0, length_m, 0}, {0, 0, length_m}}) {
    const std::optional<Point> pixel = projector.project(pose.transform(point));
    if (!pixel) return {};
    pixels.push_back(*pixel);
  }
  return pixels;
}

void add_axes(JsonWriter& json, const FrameReport& report, std::size_t detection) {
  json.open('[');
  if (const TagPose* pose = report.pose_of(detection); pose && report.lens) {
    const Lens lens = report.is_mirrored ? mirror_of(*report.lens) : *report.lens;
    for (const Point pixel : axes_of(report.result.detections[detection], pose->pose, lens)) {
      const auto [x, y] = report.is_mirrored ? mirror_of(pixel, report.width) : pixel;
      json.open('[').with_digits(x, kDigits).with_digits(y, kDigits).close(']');
    }
  }
  json.close(']');
}

}  // namespace

std::string preview_message(const GrayView& gray, const FrameReport& report) {
  const int scale = preview_scale(gray.width, gray.height);
  const PictureQuality quality = measure_quality(gray, report.result.detections);
  JsonWriter json;
  json.open('{').key("scale").integer(scale).key("edge_width_px");
  quality.edge_width_px ? json.with_digits(*quality.edge_width_px, kDigits) : json.null();
  json.key("clipped_share").with_digits(quality.clipped_share, kDigits);
  json.key("mean_level").with_digits(quality.mean_level, kDigits);
  json.key("axes").open('[');
  for (std::size_t i = 0; i < report.result.detections.size(); ++i) add_axes(json, report, i);
  json.close(']').key("result").raw(to_json(report));
  return json.close('}').take() + '\n' + shrunk_jpeg(gray, scale);
}

}  // namespace tagd
