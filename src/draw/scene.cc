#include "draw/scene.h"

#include <algorithm>
#include <string>
#include <utility>

#include "detect/families/family_table.h"
#include "draw/bender.h"
#include "draw/coverage.h"
#include "tagd/error.h"

namespace tagd {
namespace {

/// How many cells lie outside each side of the square that the corners span.
int outer_cells(const FamilyTable& table) { return (table.total_cells - table.border_cells) / 2; }

std::vector<Quadrangle> black_cells(const SceneTag& tag) {
  const FamilyTable& table = family_table(tag.family);
  const std::vector<std::uint8_t> bitmap = tag_bitmap(tag.family, tag.id);
  const SquareMap map(tag.corners);
  const auto edge = [&](int cell) {
    return static_cast<double>(cell - outer_cells(table)) / table.border_cells;
  };
  std::vector<Quadrangle> cells;
  for (int y = 0; y < table.total_cells; ++y) {
    for (int x = 0; x < table.total_cells; ++x) {
      if (bitmap[y * table.total_cells + x] != 0) continue;
      cells.push_back(map.rectangle(edge(x), edge(y), edge(x + 1), edge(y + 1)));
    }
  }
  return cells;
}

std::vector<Detection> true_detections(const Scene& scene, const Bender& bender) {
  const auto in_frame = [&](Point point) {
    return point.x >= -0.5 && point.x <= scene.width - 0.5 && point.y >= -0.5 &&
           point.y <= scene.height - 0.5;
  };
  std::vector<Detection> truth;
  for (const SceneTag& tag : scene.tags) {
    const std::optional<Quadrangle> corners = bender.bend_corners(tag.corners);
    if (!corners || !std::ranges::all_of(*corners, in_frame)) continue;
    truth.push_back({.family = tag.family,
                     .id = tag.id,
                     .center = SquareMap(*corners).at(0.5, 0.5),
                     .corners = *corners});
  }
  std::ranges::stable_sort(truth, {},
                           [](const Detection& tag) { return std::pair(tag.family, tag.id); });
  return truth;
}

}  // namespace

void paint(LightImage& canvas, std::span<const Quadrangle> shapes, float light) {
  const Coverage coverage = measure_coverage(shapes, canvas.width, canvas.height);
  for (int y = 0; y < coverage.shares.height; ++y) {
    const std::span<const float> shares = coverage.shares.row(y);
    const std::span<float> pixels = canvas.row(coverage.top + y).subspan(coverage.left);
    for (std::size_t x = 0; x < shares.size(); ++x) pixels[x] += shares[x] * (light - pixels[x]);
  }
}

Quadrangle paper_outline(const SceneTag& tag) {
  const FamilyTable& table = family_table(tag.family);
  const double margin = (outer_cells(table) + tag.margin_cells) / table.border_cells;
  const SquareMap map(tag.corners);
  if (!map.is_finite_within(margin)) {
    throw InputError("no camera sees a whole sheet with the corners of tag " +
                     std::to_string(tag.id));
  }
  return map.rectangle(-margin, -margin, 1 + margin, 1 + margin);
}

RenderedFrame render(const Scene& scene) {
  if (std::min(scene.width, scene.height) < 1) throw InputError("a scene needs at least one pixel");
  LightImage canvas = LightImage::filled(scene.width, scene.height, scene.background_light);
  const Bender bender(scene.lens);
  for (const Patch& patch : scene.clutter) paint(canvas, bender.bend({patch.corners}), patch.light);
  for (const SceneTag& tag : scene.tags) {
    paint(canvas, bender.bend({paper_outline(tag)}), tag.paper_light);
    paint(canvas, bender.bend(black_cells(tag)), tag.ink_light);
  }
  return {expose(canvas, scene.sensor, scene.noise_seed), true_detections(scene, bender)};
}

}  // namespace tagd
