#include <opencv2/calib3d.hpp>

#include <span>
#include <vector>

#include "calibrate/lens/unbend.h"
#include "detect/core/lens.h"

namespace tagd {
namespace {

using Points = std::vector<cv::Point2d>;

constexpr int kSamplesASide = 5;

Points mapped(Points points, const cv::Mat& homography) {
  cv::perspectiveTransform(points, points, homography);
  return points;
}

/// The corners are in the order of their ids: by rows.
void unbend_tag(std::span<BoardCorner> corners, const LensMap<double>& lens) {
  const Points square = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
  Points rays;
  for (const BoardCorner& corner : corners) {
    LensMap<double>::Vector ray;
    if (!lens.unproject({corner.pixel.x, corner.pixel.y}, ray)) return;
    rays.emplace_back(ray.x, ray.y);
  }
  const cv::Mat to_rays = cv::findHomography(square, rays);
  if (to_rays.empty()) return;

  Points samples;
  for (int row = 0; row < kSamplesASide; ++row) {
    for (int column = 0; column < kSamplesASide; ++column) {
      samples.push_back(cv::Point2d(column, row) / (kSamplesASide - 1));
    }
  }
  Points bent;
  for (const cv::Point2d& ray : mapped(samples, to_rays)) {
    const auto pixel = lens.project({ray.x, ray.y});
    bent.emplace_back(pixel.x, pixel.y);
  }
  const cv::Mat flat = cv::findHomography(samples, bent);
  if (flat.empty()) return;
  const Points pulled = mapped(square, flat);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    Point& pixel = corners[i].pixel;
    pixel = {2 * pixel.x - pulled[i].x, 2 * pixel.y - pulled[i].y};
  }
}

}  // namespace

void unbend_tags(BoardView& view, const Lens& lens) {
  const LensMap<double> map(lens);
  for (std::size_t first = 0; first + 4 <= view.corners.size(); first += 4) {
    unbend_tag(std::span(view.corners).subspan(first, 4), map);
  }
}

}  // namespace tagd
