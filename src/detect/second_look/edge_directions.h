#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "detect/core/geometry.h"
#include "detect/second_look/crop.h"

namespace tagd::second_look {

/// The edge pixels of a crop, and the two directions that most of them have.
class EdgeDirections {
 public:
  static constexpr int kCropSide = 48;
  static constexpr int kUnit = 1024;

  struct Edge {
    // The vector of kUnit at twice the gradient's angle, which forgets the gradient's sign.
    std::int16_t doubled_x;
    std::int16_t doubled_y;
    std::int16_t weight;
    std::int16_t direction;
  };

  /// Fails unless most edges have one of two directions.
  template <typename Team>
  TAGD_HOST_DEVICE bool find(const Team& team, const Crop& crop, Scratch& scratch) {
    const int count = list_edges(team, crop, scratch);
    team.for_each(kDirections, [&](int bin) {
      bins_[bin] = {};
      if (bin == 0) count_ = count;
    });
    int total = 0;
    team.for_each(count, [&](int i) {
      const Edge edge = edges_[i];
      Bin& bin = bins_[edge.direction];
      team.add_to(bin.weight, int{edge.weight});
      team.add_to(bin.doubled_x, edge.doubled_x * edge.weight);
      team.add_to(bin.doubled_y, edge.doubled_y * edge.weight);
      total += edge.weight;
    });
    total = kInnerShare * team.sum(total);

    team.for_each(kDirections,
                  [&](int bin) { peaks_[bin] = around(bin).weight * kDirections + bin; });
    int first = 0;
    for (const int peak : peaks_) first = greater(first, peak);
    int second = 0;
    for (int step = kLeastApart; step <= kDirections - kLeastApart; ++step)
      second = greater(second, peaks_[(first + step) % kDirections]);
    const auto share = [total](int peak) {
      const int weight = peak / kDirections;
      return static_cast<float>(weight) / static_cast<float>(total + 1);
    };
    if (share(second) <= kMinWeakerShare || share(first) + share(second) < kMinShare) return false;
    team.for_each(2, [&](int axis) {
      const Bin peak = around((axis == 0 ? first : second) % kDirections);
      const Vec2 sum = to_vec2(peak.doubled_x, peak.doubled_y);
      doubled_[axis] = sum * (1 / length(sum));
    });
    return true;
  }

  /// A unit vector across the edges of one direction.
  [[nodiscard]] TAGD_HOST_DEVICE Vec2 normal(int axis) const {
    return halved_angle(doubled_[axis]);
  }

  /// Calls body(axis, pixel, weight) for each edge that has one of the two directions.
  template <typename Team, typename Body>
  TAGD_HOST_DEVICE void for_each_edge(const Team& team, Body body) const {
    team.for_each(count_, [&](int i) {
      const Vec2 doubled = to_vec2(edges_[i].doubled_x, edges_[i].doubled_y);
      const Vec2 agreement{dot(doubled, doubled_[0]), dot(doubled, doubled_[1])};
      const bool has_one = greater(agreement.x, agreement.y) >= kMinAgreement * kUnit;
      body(static_cast<int>(agreement.y > agreement.x),
           to_vec2(places_[i] % kDown, places_[i] / kDown + 1), has_one ? edges_[i].weight : 0);
    });
  }

 private:
  static constexpr int kDown = Crop::kStride;
  static constexpr int kMaxEdges = 1024;
  static constexpr int kDirections = 32;  ///< In half a turn.
  static constexpr int kLeastApart = 6;
  static constexpr float kWeightUnits = 64;  ///< Of an edge with the mean slope.
  /// Of the middle three bins of a peak; the next two have 1.
  static constexpr int kInnerShare = 2;
  static constexpr float kMinWeakerShare = 0.14F;
  static constexpr float kMinShare = 0.5F;
  static constexpr float kMinAgreement = 0.8F;  ///< The cosine of twice 18 degrees.

  struct Bin {
    int weight;
    int doubled_x;
    int doubled_y;
  };

  /// Keeps the pixels where the slope is above the mean, and peaks along a row or a column.
  template <typename Team>
  TAGD_HOST_DEVICE int list_edges(const Team& team, const Crop& crop, Scratch& scratch) {
    // Pixels are counted from the second row, and `slopes` has a row of zeros before and after.
    constexpr int kPlane = kCropSide * kDown;
    static_assert(3 * kPlane <= std::tuple_size_v<Scratch>);
    std::int16_t* rights = scratch.data();
    std::int16_t* downs = rights + kPlane;
    std::int16_t* slopes = downs + kPlane + kDown;
    const int pixels = (crop.height - 2) * kDown;
    const auto inner_width = static_cast<std::uint16_t>(crop.width - 2);
    team.for_each_alike(kDown + 1, [&](int x) { slopes[x - kDown] = slopes[pixels + x - 1] = 0; });
    int sum = 0;
    team.for_each_alike(pixels - 2, [&](int before) {
      // Scharr's, whose direction is the truest of the 3 x 3 gradients.
      const std::uint8_t* own = &crop.levels[before + kDown + 1];
      const int falling = 3 * (own[kDown + 1] - own[-kDown - 1]);
      const int rising = 3 * (own[-kDown + 1] - own[kDown - 1]);
      const auto right = static_cast<std::int16_t>(10 * (own[1] - own[-1]) + falling + rising);
      const auto down =
          static_cast<std::int16_t>(10 * (own[kDown] - own[-kDown]) + falling - rising);
      const std::int16_t x = greater<std::int16_t>(right, -right);
      const std::int16_t y = greater<std::int16_t>(down, -down);
      const bool is_inside = static_cast<std::uint16_t>(before % kDown) < inner_width;
      const std::int16_t slope = is_inside ? greater(x, y) + (3 * lesser(x, y) >> 3) : 0;
      rights[before + 1] = right;
      downs[before + 1] = down;
      slopes[before + 1] = slope;
      sum += slope;
    });
    const auto mean = static_cast<std::int16_t>(team.sum(sum) / (crop.width * crop.height) + 1);
    team.for_each_alike(pixels - 2, [&](int before) {
      const int at = before + 1;
      const bool is_across = greater<std::int16_t>(rights[at], -rights[at]) >
                             greater<std::int16_t>(downs[at], -downs[at]);
      const std::int16_t across = greater<std::int16_t>(slopes[at - 1], slopes[at + 1] - 1);
      const std::int16_t along = greater<std::int16_t>(slopes[at - kDown], slopes[at + kDown] - 1);
      is_edge_[before] =
          static_cast<std::uint8_t>(slopes[at] > greater(mean, is_across ? across : along));
    });
    const int count = team.select(pixels - 2, kMaxEdges, places_.data(),
                                  [&](int before) { return is_edge_[before] != 0; });
    team.for_each(count, [&](int i) {
      const int at = ++places_[i];
      edges_[i] = {rights[at], downs[at], slopes[at], 0};
    });
    const float per_mean = kWeightUnits / static_cast<float>(mean);
    team.for_each_alike(count, [&](int i) {
      const Vec2 slope = to_vec2(edges_[i].doubled_x, edges_[i].doubled_y);
      const Vec2 doubled = Vec2{squared(slope.x) - squared(slope.y), 2 * slope.x * slope.y} *
                           (kUnit / dot(slope, slope));
      edges_[i] = {
          static_cast<std::int16_t>(doubled.x), static_cast<std::int16_t>(doubled.y),
          static_cast<std::int16_t>(
              lesser(per_mean * static_cast<float>(edges_[i].weight), 3 * kWeightUnits)),
          static_cast<std::int16_t>(static_cast<int>((near_turns(doubled) + 1) * kDirections) &
                                    (kDirections - 1))};
    });
    return count;
  }

  [[nodiscard]] TAGD_HOST_DEVICE Bin around(int bin) const {
    Bin sum{};
    for (int step = -2; step <= 2; ++step) {
      const Bin& part = bins_[(bin + step + kDirections) % kDirections];
      const int share = std::abs(step) == 2 ? 1 : kInnerShare;
      sum = {sum.weight + share * part.weight, sum.doubled_x + share * part.doubled_x,
             sum.doubled_y + share * part.doubled_y};
    }
    return sum;
  }

  std::array<std::uint8_t, kCropSide * kDown> is_edge_;
  int count_;
  std::array<std::uint16_t, kMaxEdges> places_;
  std::array<Edge, kMaxEdges> edges_;
  std::array<Bin, kDirections> bins_;
  std::array<int, kDirections> peaks_;  ///< The weight around a direction, and then its number.
  std::array<Vec2, 2> doubled_;
};

}  // namespace tagd::second_look
