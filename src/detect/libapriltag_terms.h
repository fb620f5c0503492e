#pragma once

#include <array>
#include <tuple>

#include "tagd/detection.h"

namespace tagd {

/// Where a tag is, as libapriltag and its users say it: pixel centres are at halves.
struct LibapriltagPlace {
  explicit LibapriltagPlace(const Detection& tag) : center{tag.center.x + 0.5, tag.center.y + 0.5} {
    for (std::size_t i = 0; i < 4; ++i)
      corners[i] = {tag.corners[i].x + 0.5, tag.corners[i].y + 0.5};

    // Where the diagonals cross, each corner weighs as much as the triangle of the three others.
    for (std::size_t i = 0; i < 4; ++i) {
      const auto [a, b, c] =
          std::tie(corners[(i + 1) % 4], corners[(i + 2) % 4], corners[(i + 3) % 4]);
      const double weight = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
      const std::array pixel = {corners[i].x, corners[i].y, 1.0};
      const std::array square = {i == 1 || i == 2 ? 1.0 : -1.0, i < 2 ? 1.0 : -1.0, 1.0};
      for (std::size_t k = 0; k < 9; ++k) homography[k] += weight * pixel[k / 3] * square[k % 3];
    }
    for (double& entry : homography) entry /= homography.back();
  }

  Point center;
  std::array<Point, 4> corners;

  /// By rows. It takes (-1, 1), (1, 1), (1, -1) and (-1, -1) to the corners.
  std::array<double, 9> homography = {};
};

}  // namespace tagd
