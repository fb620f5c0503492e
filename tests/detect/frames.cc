#include "tests/detect/frames.h"

#include <algorithm>
#include <cmath>

#include "detect/families/family_table.h"
#include "draw/random.h"

namespace tagd {

GrayImage noise(int width, int height, std::uint64_t seed, int grain_px) {
  Random random(seed);
  const GrayImage grains = paint(width, height, [&](int, int) { return random.below(256); });
  return paint(width, height, [&](int x, int y) { return grains.row(y / grain_px)[x / grain_px]; });
}

GrayImage checkerboard(int width, int height, int square_px) {
  return paint(width, height,
               [=](int x, int y) { return (x / square_px + y / square_px) % 2 * 255; });
}

GrayImage spiral(int width, int height, int arm_px) {
  return paint(width, height, [=](int x, int y) {
    const int dx = x / arm_px - width / arm_px / 2;
    const int dy = y / arm_px - height / arm_px / 2;
    // Concentric squares, with the half above a diagonal shifted out by one.
    const int ring = std::max(std::abs(dy > dx ? dx : dx - 1), std::abs(dy > dx ? dy : dy - 1));
    return (dy > dx ? ring : ring + 1) % 2 * 255;
  });
}

GrayImage square_grid(int width, int height, int square_px) {
  const int pitch = square_px + 1;
  return paint(width, height,
               [=](int x, int y) { return x % pitch == 0 || y % pitch == 0 ? 255 : 0; });
}

Detection paste_tag(GrayImage& image, Family family, int id, int left, int top, int cell_px) {
  const FamilyTable& table = family_table(family);
  const std::vector<std::uint8_t> cells = tag_bitmap(family, id);
  const int side = table.total_cells;
  for (int y = 0; y < (side + 2) * cell_px; ++y) {
    for (int x = 0; x < (side + 2) * cell_px; ++x) {
      const int column = x / cell_px - 1;
      const int row = y / cell_px - 1;
      const bool on_tag = column >= 0 && row >= 0 && column < side && row < side;
      image.row(top + y)[left + x] = on_tag ? cells[row * side + column] : 255;
    }
  }
  const int inset_px = (side + 2 - table.border_cells) / 2 * cell_px;
  const double size_px = table.border_cells * cell_px;
  const double x = left + inset_px - 0.5;
  const double y = top + inset_px - 0.5;
  return {.family = family,
          .id = id,
          .center = {x + size_px / 2, y + size_px / 2},
          .corners = {{{x, y + size_px}, {x + size_px, y + size_px}, {x + size_px, y}, {x, y}}}};
}

std::vector<std::string> names(std::span<const Detection> tags) {
  std::vector<std::string> list;
  for (const Detection& tag : tags) {
    list.push_back(std::string(family_name(tag.family)) + ":" + std::to_string(tag.id));
  }
  std::ranges::sort(list);
  return list;
}

std::vector<double> corner_errors_px(std::span<const Detection> truth,
                                     std::span<const Detection> found) {
  const auto distance = [](Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); };
  std::vector<double> errors;
  for (const Detection& tag : truth) {
    const Detection* nearest = nullptr;
    for (const Detection& find : found) {
      if (find.family != tag.family || find.id != tag.id) continue;
      if (nearest == nullptr ||
          distance(find.center, tag.center) < distance(nearest->center, tag.center)) {
        nearest = &find;
      }
    }
    if (nearest == nullptr) continue;
    for (int i = 0; i < 4; ++i) errors.push_back(distance(tag.corners[i], nearest->corners[i]));
  }
  std::ranges::sort(errors);
  return errors;
}

}  // namespace tagd
