#pragma once

#include <cstdint>

#include "draw/image.h"
#include "tagd/detection.h"

namespace tagd {

/// What lens and sensor do to light, in this order. The defaults change nothing.
struct Sensor {
  double blur_sigma_px = 0;
  double exposure = 1;
  double noise_sigma_levels = 0;  ///< Of 255, before the gamma.
  double gamma = 1;               ///< A pixel is 255 * light^(1 / gamma).
  /// How far the picture moves while it is exposed, about where it is drawn. This comes first.
  Point streak_px = {};
};

/// Throws InputError for a negative blur or a gamma that is not positive.
GrayImage expose(const LightImage& light, const Sensor& sensor, std::uint64_t noise_seed);

}  // namespace tagd
