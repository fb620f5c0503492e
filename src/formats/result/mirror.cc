#include "formats/result/mirror.h"

namespace tagd {

Detection mirror_of(Detection tag, int width) {
  tag.center = mirror_of(tag.center, width);
  for (Point& corner : tag.corners) corner = mirror_of(corner, width);
  for (std::size_t i = 0; i < tag.corner_covariance.size(); ++i) {
    const bool is_x_with_y = i / 8 % 2 != i % 2;
    if (is_x_with_y) tag.corner_covariance.at(i) *= -1;
  }
  return tag;
}

Lens mirror_of(Lens lens) {
  lens.cx = mirror_of(Point{lens.cx, 0}, lens.width).x;
  if (lens.model == LensModel::kFisheye) return lens;
  constexpr std::array kAlongX = {3, 8, 9};  // p2, s1 and s2.
  for (const int term : kAlongX) lens.coefficients.at(term) = 0 - lens.coefficients.at(term);
  return lens;
}

FrameReport unmirrored(FrameReport report) {
  if (!report.is_mirrored) return report;
  report.is_mirrored = false;
  for (Detection& tag : report.result.detections) tag = mirror_of(tag, report.width);
  if (report.lens) report.lens = mirror_of(*report.lens);
  return report;
}

}  // namespace tagd
