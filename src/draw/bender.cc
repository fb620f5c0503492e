#include "draw/bender.h"

#include <algorithm>
#include <cmath>

namespace tagd {

Bender::Bender(const std::optional<Lens>& lens) {
  if (!lens) return;
  check_lens(*lens);
  lens_ = *lens;
  map_ = LensMap<double>(lens_);
}

std::optional<Quadrangle> Bender::bend_corners(Quadrangle corners) const {
  if (!map_.distorts()) return corners;
  for (Point& corner : corners) {
    const LensMap<double>::Vector ray = {(corner.x - lens_.cx) / lens_.fx,
                                         (corner.y - lens_.cy) / lens_.fy};
    if (!map_.reaches(ray)) return std::nullopt;
    const auto pixel = map_.project(ray);
    corner = {pixel.x, pixel.y};
  }
  return corners;
}

std::vector<Quadrangle> Bender::bend(std::vector<Quadrangle> shapes) const {
  if (!map_.distorts()) return shapes;
  constexpr double kPieceDiagonalPx = 8;  // A strong lens bows that by under 0.01 px.
  constexpr double kMaxPiecesASide = 64;
  std::vector<Quadrangle> pieces;
  for (const Quadrangle& shape : shapes) {
    const auto [a, b, c, d] = shape;
    const double diagonal_px =
        std::max(std::hypot(c.x - a.x, c.y - a.y), std::hypot(d.x - b.x, d.y - b.y));
    const double count = std::min(std::ceil(diagonal_px / kPieceDiagonalPx), kMaxPiecesASide);
    const SquareMap square(shape);
    for (int y = 0; y < count; ++y) {
      for (int x = 0; x < count; ++x) {
        const Quadrangle piece =
            square.rectangle(x / count, y / count, (x + 1) / count, (y + 1) / count);
        if (const auto bent = bend_corners(piece)) pieces.push_back(*bent);
      }
    }
  }
  return pieces;
}

}  // namespace tagd
