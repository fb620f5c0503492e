#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "detect/core/geometry.h"
#include "detect/core/gray.h"
#include "detect/core/host_device.h"
#include "detect/pattern/tag_pattern.h"
#include "detect/pattern/tag_plane.h"

namespace tagd {

/// Pixels of a frame near the edges of a tag's pattern, and where they lie in the tag's plane.
struct PatternSamples {
  static constexpr int kCapacity = 1920;
  static constexpr int kMaxCandidates = 49152;

  std::array<float, kCapacity> x;
  std::array<float, kCapacity> y;
  std::array<Neighbourhood, kCapacity> cells;  ///< Around the nearest vertex.
  std::array<std::uint8_t, kCapacity> vertex_index;
  std::array<std::uint8_t, kCapacity> level;

  /// The vertex nearest to a coordinate, counted from the pattern's first.
  TAGD_HOST_DEVICE static int vertex(float at, float half_side) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and lround does not vectorise.
    return static_cast<int>(at + half_side + 0.5F);
  }

  /// Takes at most `most` pixels within `band_px` of an edge, spread evenly over the tag, and
  /// returns their count. `cell_px` is a cell's usual size.
  template <typename Team>
  TAGD_HOST_DEVICE int choose(const Team& team, const GrayView& image, const TagPattern& pattern,
                              const TagPlane& plane, const Landmarks& marks, Vec2 cell_px,
                              Vec2 band_px, int most) {
    const float half_side = 0.5F * static_cast<float>(pattern.side_cells());
    const Vec2 band{band_px.x / cell_px.x, band_px.y / cell_px.y};
    // In a tag this small or this blurred, every pixel is near an edge.
    const bool take_all = lesser(band.x, band.y) > 0.75F;
    const float band_cells =
        static_cast<float>(pattern.edge_length()) * (lesser(band.x, 0.5F) + lesser(band.y, 0.5F));
    const TagPlane::Axes axes = marks.axes(Landmarks::kMiddle);
    const float expected_px =
        (take_all ? squared(2 * half_side - 1) : band_cells) * cross(axes.x, axes.y);
    const Lattice lattice(image, marks, expected_px, most);

    const auto select = [&](auto locate) {
      return team.select(lattice.count, most, chosen_.data(), [=, &pattern](int candidate) {
        // Without a branch, so that it vectorises.
        const Vec2 at = locate(lattice.pixel(candidate));
        const bool is_on_tag = greater(std::abs(at.x), std::abs(at.y)) < half_side - 0.5F;
        const int column = vertex(clamped(at.x, -half_side, half_side), half_side);
        const int row = vertex(clamped(at.y, -half_side, half_side), half_side);
        const Neighbourhood around = pattern.around(column, row);
        const Vec2 offset =
            at + Vec2{half_side - static_cast<float>(column), half_side - static_cast<float>(row)};
        return all_of(is_on_tag, around.knows_inner_four(),
                      !all_of(!take_all, !is_near_edge(around, offset, band)));
      });
    };
    const int count = plane.is_bent()
                          ? select([&](Vec2 pixel) { return plane.locate_roughly(pixel); })
                          : select([&](Vec2 pixel) { return plane.locate_unbent(pixel); });
    team.for_each(count, [&](int i) {
      const Vec2 pixel = lattice.pixel(chosen_[i]);
      Vec2 at{};
      // A pixel without a ray lands in the pattern's corner, where it is an outlier at worst.
      if (!plane.locate(pixel, at)) at = {half_side, half_side};
      x[i] = clamped(at.x, -half_side, half_side);
      y[i] = clamped(at.y, -half_side, half_side);
      const int column = vertex(x[i], half_side);
      const int row = vertex(y[i], half_side);
      cells[i] = pattern.around(column, row);
      vertex_index[i] = row * (kMaxTagCells + 1) + column;
      level[i] = image.row(static_cast<int>(pixel.y))[static_cast<int>(pixel.x)];
    });
    return count;
  }

 private:
  /// One pixel from each stretch of `step` pixels of the tag's bounding box, read by rows. Which
  /// one is scrambled, so that the choice cannot line up with an edge.
  struct Lattice {
    static constexpr float kFewSamples = 500;
    int left;
    int top;
    int width;
    float per_width;
    int step_q8;
    int count;

    TAGD_HOST_DEVICE Lattice(const GrayView& image, const Landmarks& marks, float near_edges_px,
                             int most) {
      Vec2 low = marks.pixel(Landmarks::kMiddle);
      Vec2 high = low;
      for (int i = 0; i < 4; ++i) {
        const Vec2 corner = marks.outer_pixel(i);
        low = {lesser(low.x, corner.x), lesser(low.y, corner.y)};
        high = {greater(high.x, corner.x), greater(high.y, corner.y)};
      }
      const auto inside = [](float at, int size) {
        return static_cast<int>(clamped(at, 0.0F, static_cast<float>(size - 1)));
      };
      left = inside(low.x + 1, image.width);
      top = inside(low.y + 1, image.height);
      width = greater(inside(high.x, image.width) + 1 - left, 1);
      per_width = 1 / static_cast<float>(width);
      const int pixels = width * greater(inside(high.y, image.height) + 1 - top, 1);
      // Few of a huge tag's pixels are near an edge, so it makes do with fewer samples.
      const float finest = static_cast<float>(pixels) / kMaxCandidates;
      const float affordable = greater(finest, lesser(4 * finest, near_edges_px / kFewSamples));
      const float step = greater(near_edges_px / static_cast<float>(most), affordable);
      step_q8 = static_cast<int>(256 * clamped(step, 1.0F, 1e6F) + 0.999F);
      count = lesser(static_cast<int>((std::int64_t{pixels} << 8) / step_q8), kMaxCandidates);
    }

    [[nodiscard]] TAGD_HOST_DEVICE Vec2 pixel(int candidate) const {
      // In 32 bits and without an integer division, which do not vectorise.
      const auto start = [this](int i) { return i * (step_q8 >> 8) + (i * (step_q8 & 255) >> 8); };
      const int first = start(candidate);
      const std::uint32_t scrambled = squared<std::uint32_t>(candidate) * 0x9e3779b1U >> 22;
      const int index = first + static_cast<int>(scrambled * (start(candidate + 1) - first) >> 10);
      const int guess = static_cast<int>(static_cast<float>(index) * per_width - 0.5F);
      const int row = guess + static_cast<int>(index - guess * width >= width);
      return to_vec2(left + index - row * width, top + row);
    }
  };

  /// `offset` is from the neighbourhood's vertex.
  TAGD_HOST_DEVICE static bool is_near_edge(Neighbourhood around, Vec2 offset, Vec2 band) {
    const int own = 10 - 4 * static_cast<int>(offset.y < 0) - static_cast<int>(offset.x < 0);
    const int across_x = 3 * static_cast<int>(std::abs(offset.x) < band.x);
    const int across_y = 12 * static_cast<int>(std::abs(offset.y) < band.y);
    const std::uint32_t near = 1U << own | 1U << (own ^ across_x) | 1U << (own ^ across_y) |
                               1U << (own ^ across_x ^ across_y);
    return all_of((around.bits & near) != 0, (around.bits & near) != near);
  }

  std::array<std::uint16_t, kCapacity> chosen_;
};

}  // namespace tagd
