#pragma once

#include <array>
#include <memory>
#include <optional>

#include "tagd/detection.h"
#include "tagd/lens.h"

namespace tagd {

/// Maps between points in the camera (x right, y down, z forward) and pixels of a raw frame. Making
/// one searches for where the lens model folds over, so keep it. Any thread may use it at any time.
class TAGD_API Projector {
 public:
  /// For frames of the lens's size; see lens_for_frame. Throws InputError for an impossible lens.
  explicit Projector(const Lens& lens);

  /// The pixel may lie outside the frame. Nothing if the point is not in front of the camera, or is
  /// past where a distorting model folds over or reaches 89 degrees from the axis.
  [[nodiscard]] std::optional<Point> project(const std::array<double, 3>& point) const;

  /// The point at z = 1 that lands on the pixel. Nothing if none does within those limits.
  [[nodiscard]] std::optional<std::array<double, 3>> unproject(Point pixel) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace tagd
