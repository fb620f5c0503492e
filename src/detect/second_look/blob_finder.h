#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "detect/core/codebook.h"
#include "detect/core/geometry.h"
#include "detect/second_look/crop.h"

namespace tagd::second_look {

/// Blur and a camera's tone curve make a thin border look pale, so that the first look finds it
/// broken. This finds it as one blob at other thresholds, or else the margin around it, and the
/// square that fits the blob's convex hull.
class BlobFinder {
 public:
  static constexpr int kThresholds = 5;
  static constexpr int kMargin = kThresholds - 1;  ///< The one at which the margin is sought.

  /// At each threshold between `low` and `high`, takes what is joined to the suspect's `box`, which
  /// is in the crop's pixels.
  template <typename Team>
  TAGD_HOST_DEVICE void flood(const Team& team, const Crop& crop, const Box& box, int low, int high,
                              bool reversed, bool is_large) {
    const int height = crop.height;

    const Row whole = ~Row{0} >> (Crop::kStride - crop.width);
    // An empty row lies before and after the rows of each threshold.
    team.for_each(kThresholds + 1, [&](int i) {
      inks_[i * (height + 1)] = blobs_[0][i * (height + 1)] = blobs_[1][i * (height + 1)] = 0;
      if (i == kThresholds) return;
      // A large tag may have a thin or dim margin, which only a low threshold sees.
      const float share = i == kMargin         ? kMarginShare
                          : i == 0 && is_large ? kLowShare
                                               : kFirstShare + kShareStep * static_cast<float>(i);
      const Box seeds = grown(box,
                              i == kMargin ? kMarginSeeds
                              : i == 0     ? kFirstSeeds
                                           : kBorderSeeds,
                              0);
      const auto column = [](float at) { return clamped(rounded(at), 0, Crop::kStride - 1); };
      cuts_[i] = {
          .level =
              lesser(low + static_cast<int>(
                               (reversed ? 1 - share : share) * static_cast<float>(high - low) + 1),
                     UINT8_MAX),
          .seed_top = rounded(seeds.low.y),
          .seed_bottom = rounded(seeds.high.y),
          .seed_columns = (Row{2} << column(seeds.high.x)) - (Row{1} << column(seeds.low.x)),
          .flip = reversed != (i == kMargin) ? whole : 0};
    });
    team.for_grid(kThresholds, height, [&](int threshold, int y) {
      const Cut& cut = cuts_[threshold];
      const int row = threshold * (height + 1) + 1 + y;
      inks_[row] =
          (Team::bits_below(&crop.levels[y * Crop::kStride], cut.level) ^ cut.flip) & whole;
      blobs_[0][row] =
          all_of(y >= cut.seed_top, y <= cut.seed_bottom) ? inks_[row] & cut.seed_columns : 0;
    });
    // A tag's blob has its whole extent by then.
    const int steps = 2 * static_cast<int>(kStepsPerPx * 0.5F * static_cast<float>(height));
    const int first_margin_row = kMargin * (height + 1);
    for (int step = 0; step < steps; ++step) {
      const Rows& blob = blobs_[step % 2];
      Rows& next = blobs_[1 - step % 2];
      team.for_each_alike(kThresholds * (height + 1) - 1, [&](int above) {
        const Row column = blob[above] | blob[above + 1] | blob[above + 2];
        // A thin margin may hold together only at its pixels' corners.
        const Row beside = above >= first_margin_row ? column : blob[above + 1];
        next[above + 1] = (column | beside << 1 | beside >> 1) & inks_[above + 1];
      });
    }
  }

  /// After `flood`. Fails if the blob runs out of the crop.
  template <typename Team>
  TAGD_HOST_DEVICE bool find_hull(const Team& team, const Crop& crop, int threshold) {
    const Row* rows = &blobs_[0][threshold * (crop.height + 1) + 1];
    const Row sides = 1 | Row{1} << (crop.width - 1);
    Row on_sides = 0;
    team.for_each_alike(crop.height, [&](int y) { on_sides |= rows[y] & sides; });
    if (team.most(static_cast<int>((on_sides | rows[0] | rows[crop.height - 1]) != 0)) != 0)
      return false;
    team.for_each_alike(crop.height, [&](int y) {
      gaps_[threshold][0][y] = static_cast<std::uint8_t>(lowest_bit(rows[y]));
      gaps_[threshold][1][y] = static_cast<std::uint8_t>(Crop::kStride - 1 - highest_bit(rows[y]));
    });
    team.for_each(
        2, [&](int side) { wrap(crop.height, chains_[threshold][side], gaps_[threshold][side]); });
    return true;
  }

  /// After `find_hull`. The hull's second moments give the square's stretch and shear. Without
  /// those, the fourth moments give its turn. The corners are in the crop's pixels.
  template <typename Team>
  TAGD_HOST_DEVICE bool fit_square(const Team& team, const Crop& crop, const CodebookView& book,
                                   int threshold, Corners& corners) const {
    const auto for_rows = [&](auto body) { for_hull_rows(team, crop, threshold, body); };
    std::array<int, 6> sums{};
    for_rows([&](int y, int first, int last) {
      const int count = last + 1 - first;
      const int x = count * (first + last) / 2;
      const int xx = count * first * last + count * (count - 1) * (2 * count - 1) / 6;
      sums = {sums[0] + count, sums[1] + x,     sums[2] + count * y,
              sums[3] + xx,    sums[4] + x * y, sums[5] + count * y * y};
    });
    sums = team.sums(sums);
    if (2 * sums[0] < squared(book.border_cells)) return false;
    const auto pixels = static_cast<float>(sums[0]);
    const auto mean = [&](int i) { return static_cast<float>(sums[i]) / pixels; };
    constexpr float kOwnVariance = 1.0F / 12;  // Of a pixel.
    const Vec2 middle{mean(1), mean(2)};
    const float xx = mean(3) - squared(middle.x) + kOwnVariance;
    // These two take a square with a variance of 1 to the hull.
    const Vec2 along = Vec2{xx, mean(4) - middle.x * middle.y} * (1 / std::sqrt(xx));
    const float down = std::sqrt(mean(5) - squared(middle.y) + kOwnVariance - squared(along.y));
    if (!(pixels >= kMinFill * 12 * along.x * down)) return false;

    const Vec2 per_px{1 / along.x, 1 / down};
    std::array<int, 2> fourths{};
    for_rows([&](int y, int first, int last) {
      for (int x = first; x <= last; ++x) {
        const float u = (static_cast<float>(x) - middle.x) * per_px.x;
        const float v = (static_cast<float>(y) - middle.y - u * along.y) * per_px.y;
        fourths[0] += static_cast<int>(64 * (squared(u * u - v * v) - squared(2 * u * v)));
        fourths[1] += static_cast<int>(256 * (u * u - v * v) * u * v);
      }
    });
    fourths = team.sums(fourths);
    const Vec2 fourth = to_vec2(fourths[0], fourths[1]) * (1 / (64 * pixels));
    if (length(fourth) < kMinSquareness) return false;
    const auto border = static_cast<float>(book.border_cells);
    const float reach =
        std::sqrt(6.0F) * (threshold == kMargin ? border / (border + kMarginCells) : 1);
    Vec2 corner = halved_angle(halved_angle(fourth * (1 / length(fourth)))) * reach;
    for (Vec2& at : corners) {
      at = middle + along * corner.x + Vec2{0, down * corner.y};
      corner = {-corner.y, corner.x};
    }
    return true;
  }

  /// Moves each corner of a square from `fit_square` to the hull's tip in its direction. That
  /// follows perspective and a bending lens, but only a sharp tag has tips.
  template <typename Team>
  TAGD_HOST_DEVICE void move_to_tips(const Team& team, const Crop& crop, int threshold,
                                     Corners& corners) const {
    const Vec2 middle = center(corners);
    Corners tips{};
    TAGD_UNROLL
    for (int i = 0; i < 4; ++i) {
      const Vec2 diagonal = corners[(i + 3) % 4] - corners[(i + 1) % 4];
      const Vec2 outward = Vec2{-diagonal.y, diagonal.x} * (1 / length(diagonal));
      int best = 0;
      for_hull_rows(team, crop, threshold, [&](int y, int first, int last) {
        const int x = outward.x < 0 ? first : last;
        const int reach =
            static_cast<int>(16 * (dot(to_vec2(x, y) - middle, outward) + 2 * Crop::kStride));
        best = greater(best, (reach * Crop::kStride + y) * Crop::kStride + x);
      });
      best = team.most(best);
      tips[i] =
          to_vec2(best % Crop::kStride, best / Crop::kStride % Crop::kStride) + outward * 0.7F;
    }
    corners = tips;
  }

 private:
  using Row = std::uint64_t;
  using Rows = std::array<Row, kThresholds*(Crop::kStride + 1) + 1>;
  /// By row, the pixels between a blob and one end of a Row.
  using Gaps = std::array<std::uint8_t, Crop::kStride>;

  // Thresholds are shares of the way from the border's colour to the margin's.
  static constexpr float kLowShare = 0.12F;
  static constexpr float kFirstShare = 0.42F;
  static constexpr float kShareStep = 0.13F;
  static constexpr float kMarginShare = 0.7F;
  // How much larger than the suspect the box of seeds is.
  static constexpr float kFirstSeeds = -0.05F;
  static constexpr float kBorderSeeds = -0.3F;
  static constexpr float kMarginSeeds = 0.1F;
  static constexpr float kMarginCells = 2.8F;  ///< On both sides together, as blur leaves it.
  static constexpr float kStepsPerPx = 0.7F;

  static constexpr float kMinFill = 0.93F;    ///< Of the parallelogram with the same moments.
  static constexpr float kMinSquareness = 1;  ///< A square has 2.4, and a disc 0.

  /// How the crop is cut into ink and the rest at one threshold, and where the blob starts.
  struct Cut {
    int level;
    int seed_top;
    int seed_bottom;
    Row seed_columns;
    Row flip;
  };

  /// Calls body(y, first x, last x).
  template <typename Team, typename Body>
  TAGD_HOST_DEVICE void for_hull_rows(const Team& team, const Crop& crop, int threshold,
                                      Body body) const {
    team.for_each(crop.height, [&](int y) {
      const int first = gaps_[threshold][0][y];
      const int last = Crop::kStride - 1 - gaps_[threshold][1][y];
      if (first <= last) body(y, first, last);
    });
  }

  /// Takes one side of a blob to that of its convex hull, by the monotone chain.
  TAGD_HOST_DEVICE static void wrap(int height, Gaps& chain, Gaps& gaps) {
    struct Vertex {
      int y;
      int gap;
    };
    int size = 0;
    // The end of the chain, kept where it is quickest to read.
    Vertex before{};
    Vertex last{};
    for (int y = 0; y < height; ++y) {
      const Vertex next{y, gaps[y]};
      if (next.gap == Crop::kStride) continue;
      while (size >= 2 && (last.gap - before.gap) * (y - before.y) >=
                              (next.gap - before.gap) * (last.y - before.y)) {
        last = before;
        before.y = chain[greater(--size - 2, 0)];
        before.gap = gaps[before.y];
      }
      chain[size++] = static_cast<std::uint8_t>(y);
      before = last;
      last = next;
    }
    for (int i = 1; i < size; ++i) {
      const int a = chain[i - 1];
      const int b = chain[i];
      const float slope = static_cast<float>(gaps[b] - gaps[a]) / static_cast<float>(b - a);
      for (int y = a + 1; y < b; ++y)
        gaps[y] = static_cast<std::uint8_t>(static_cast<float>(gaps[a]) +
                                            slope * static_cast<float>(y - a) + 0.99F);
    }
  }

  std::array<Cut, kThresholds> cuts_;
  Rows inks_;
  std::array<Rows, 2> blobs_;  ///< Before and after a step of growth.

  std::array<std::array<Gaps, 2>, kThresholds> gaps_;    ///< Left and right of each hull.
  std::array<std::array<Gaps, 2>, kThresholds> chains_;  ///< The rows of a side's vertices.
};

}  // namespace tagd::second_look
