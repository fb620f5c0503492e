#pragma once

#include <optional>
#include <vector>

#include "detect/core/lens.h"
#include "draw/projection.h"

namespace tagd {

/// Moves shapes from where a pinhole sees them to where a lens does. With no lens, they stay.
class Bender {
 public:
  explicit Bender(const std::optional<Lens>& lens);

  /// Nothing if a corner is beyond the lens model's reach.
  [[nodiscard]] std::optional<Quadrangle> bend_corners(Quadrangle corners) const;

  /// The shapes, cut into pieces that are small enough to stay straight.
  [[nodiscard]] std::vector<Quadrangle> bend(std::vector<Quadrangle> shapes) const;

 private:
  Lens lens_;
  LensMap<double> map_;
};

}  // namespace tagd
