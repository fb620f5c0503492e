#pragma once

#include <array>
#include <cmath>

#include "detect/core/codebook.h"
#include "detect/core/host_device.h"
#include "detect/pattern/pattern_samples.h"

namespace tagd {

/// Light that no gradient explains, such as a shadow's edge: a gain around each vertex of the tag's
/// grid. It is read from plain white pixels, which tell nothing of where an edge is, and it stays 1
/// unless they differ from the model by clearly more than noise.
class ShadeMap {
 public:
  /// By sample. The fit sets this to the unshaded level of a plain white one, and otherwise to 0.
  std::array<float, PatternSamples::kCapacity> white_level;
  std::array<float, PatternSamples::kCapacity> gain;

  template <typename Team>
  TAGD_HOST_DEVICE void clear(const Team& team) {
    team.for_each(kVertices, [&](int vertex) { vertex_gains_[vertex] = 1; });
  }

  /// Sets `gain` for new samples.
  template <typename Team>
  TAGD_HOST_DEVICE void apply(const Team& team, const PatternSamples& samples, int count) {
    team.for_each(count, [&](int i) { gain[i] = vertex_gains_[samples.vertex_index[i]]; });
  }

  /// Sets `gain` from white_level. `noise` is in levels.
  template <typename Team>
  TAGD_HOST_DEVICE void update(const Team& team, const PatternSamples& samples, int count,
                               float noise) {
    team.for_each(kVertices, [&](int vertex) { sums_[vertex] = {}; });
    team.for_each(count, [&](int i) {
      if (white_level[i] <= 0) return;
      Sums& sums = sums_[samples.vertex_index[i]];
      team.add_to(sums.count_and_seen, 1 << kCountShift | samples.level[i]);
      team.add_to(sums.expected_x16, static_cast<int>(16 * white_level[i]));
    });
    team.for_each(kVertices, [&](int vertex) {
      const Sums sums = sums_[vertex];
      if (sums.expected_x16 == 0) return;
      const float expected = static_cast<float>(sums.expected_x16) / 16;
      const float excess = static_cast<float>(sums.count_and_seen % (1 << kCountShift)) - expected;
      const float doubt =
          greater(4.0F * noise * std::sqrt(static_cast<float>(sums.count_and_seen >> kCountShift)),
                  0.05F * expected);
      vertex_gains_[vertex] =
          std::abs(excess) > doubt ? clamped(1 + excess / expected, 0.1F, 8.0F) : 1;
    });
    apply(team, samples, count);
  }

 private:
  static constexpr int kVertices = squared(kMaxTagCells + 1);
  static constexpr int kCountShift = 20;
  static_assert(PatternSamples::kCapacity * 255 < 1 << kCountShift &&
                PatternSamples::kCapacity < 1 << (31 - kCountShift));

  struct Sums {
    int count_and_seen;
    int expected_x16;
  };

  std::array<Sums, kVertices> sums_;
  std::array<float, kVertices> vertex_gains_;
};

}  // namespace tagd
