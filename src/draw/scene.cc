#include "draw/scene.h"

#include <algorithm>
#include <cmath>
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
  std::vector<std::uint8_t> bitmap = tag_bitmap(tag.family, tag.id);
  std::size_t bit = table.bit_cells.size();
  for (const auto [x, y] : table.bit_cells) {
    if ((tag.wrong_bits >> --bit & 1) != 0)
      bitmap[(outer_cells(table) + y) * table.total_cells + outer_cells(table) + x] ^= UINT8_MAX;
  }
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

void shine(LightImage& canvas, const Glare& glare) {
  const auto within_reach = [&](double middle, int size) {
    const auto edge = [&](double sigmas) {
      return static_cast<int>(std::clamp(middle + sigmas * glare.sigma_px, 0.0, 1.0 * size));
    };
    return std::pair(edge(-4), edge(4));
  };
  const auto [left, right] = within_reach(glare.center.x, canvas.width);
  const auto [top, bottom] = within_reach(glare.center.y, canvas.height);
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) {
      const double sigmas = std::hypot(x - glare.center.x, y - glare.center.y) / glare.sigma_px;
      canvas.row(y)[x] += glare.peak_light * static_cast<float>(std::exp(-0.5 * sigmas * sigmas));
    }
  }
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
  for (const Patch& patch : scene.covers) paint(canvas, bender.bend({patch.corners}), patch.light);
  for (const Glare& glare : scene.glares) shine(canvas, glare);
  return {expose(canvas, scene.sensor, scene.noise_seed), true_detections(scene, bender)};
}

}  // namespace tagd
