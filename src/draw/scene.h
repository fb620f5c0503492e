#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "draw/image.h"
#include "draw/projection.h"
#include "draw/sensor.h"
#include "tagd/detection.h"
#include "tagd/lens.h"

namespace tagd {

/// A tag printed on paper. For one at a pose, take the corners from PinholeCamera::project_square.
struct SceneTag {
  Family family = Family::kTag36h11;
  int id = 0;
  Quadrangle corners;       ///< As in Detection.
  double margin_cells = 1;  ///< Of paper around the whole tag; -1 cuts off its white ring.
  float paper_light = 0.85F;
  float ink_light = 0.06F;
  std::uint64_t wrong_bits = 0;  ///< These bits of its code are printed in the other colour.
};

/// A shape of one shade.
struct Patch {
  Quadrangle corners;
  float light = 0;
};

/// A reflection, which adds a Gaussian to the light.
struct Glare {
  Point center;
  double sigma_px = 1;
  float peak_light = 1;
};

/// What a camera sees. Tags hide clutter, covers hide tags, and in each list later things hide
/// earlier ones.
struct Scene {
  int width = 1280;
  int height = 800;
  float background_light = 0.4F;
  std::vector<Patch> clutter = {};
  std::vector<SceneTag> tags = {};
  Sensor sensor = {};
  std::uint64_t noise_seed = 0;
  /// Bends the picture. The corners above are then where a pinhole with the same focal lengths and
  /// principal point would see them.
  std::optional<Lens> lens = std::nullopt;
  std::vector<Patch> covers = {};
  std::vector<Glare> glares = {};  ///< In the frame's pixels, whatever the lens.
};

struct RenderedFrame {
  GrayImage image;
  /// The tags whose four corners are in the frame, sorted by family and id.
  std::vector<Detection> truth;
};

/// Lays shapes of one shade on the canvas. They must wind alike, and join without a seam.
void paint(LightImage& canvas, std::span<const Quadrangle> shapes, float light);

/// The corners of the paper. Throws InputError if it reaches past the horizon of the tag's plane.
Quadrangle paper_outline(const SceneTag& tag);

/// Each pixel takes the mean light over its area, and then goes through the sensor. Throws
/// InputError for a scene that cannot be drawn.
RenderedFrame render(const Scene& scene);

}  // namespace tagd
