#pragma once

#include <cstdint>
#include <vector>

#include "draw/scene.h"

namespace tagd {

struct RandomSceneOptions {
  int width = 1280;
  int height = 800;
  std::vector<Family> families = {Family::kTag36h11};  ///< The tags take these in turn.
  int tag_count = 8;
  /// The side that a tag would have if it faced the camera.
  double min_side_px = 40;
  double max_side_px = 120;
  /// Between a tag's normal and the line of sight; at most 85.
  double max_tilt_deg = 45;
  int clutter_count = 150;  ///< Boxes and bars behind the tags.
  Sensor sensor = {.blur_sigma_px = 0.7, .noise_sigma_levels = 2};
};

/// Tags at any roll, whole, apart and with different ids, over clutter. The seed fixes everything.
/// A crowded frame favours the smaller sides. Throws InputError if the tags do not fit.
Scene random_scene(const RandomSceneOptions& options, std::uint64_t seed);

inline RenderedFrame random_frame(const RandomSceneOptions& options, std::uint64_t seed) {
  return render(random_scene(options, seed));
}

}  // namespace tagd
