#include "tagd/projector.h"

#include "detect/core/lens.h"

namespace tagd {

struct Projector::State {
  LensMap<double> map;
};

Projector::Projector(const Lens& lens) {
  check_lens(lens);
  state_ = std::make_shared<const State>(State{LensMap<double>(lens)});
}

std::optional<Point> Projector::project(const std::array<double, 3>& point) const {
  const auto [x, y, z] = point;
  const LensMap<double>::Vector ray = {x / z, y / z};
  if (!(z > 0) || !state_->map.reaches(ray)) return std::nullopt;
  const auto pixel = state_->map.project(ray);
  return Point{pixel.x, pixel.y};
}

std::optional<std::array<double, 3>> Projector::unproject(Point pixel) const {
  LensMap<double>::Vector ray;
  // The map's tolerance grows with the pixel's distance, so an infinite pixel passes it.
  if (!state_->map.unproject({pixel.x, pixel.y}, ray) || !state_->map.reaches(ray)) {
    return std::nullopt;
  }
  return std::array{ray.x, ray.y, 1.0};
}

}  // namespace tagd
