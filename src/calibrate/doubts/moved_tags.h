#pragma once

#include <map>

#include "calibrate/doubts/setup_check.h"
#include "pose/rigid.h"

namespace tagd {

/// Tells a tag that has moved from its neighbours: it disagrees with them all in the same way,
/// while each of them disagrees with it alone.
class MovedTags {
 public:
  static constexpr std::size_t kMaxPairs = 4096;

  /// A tag that is `known` to have moved gets no say in how the camera is turned.
  void add(const Evidence& evidence, std::span<const MovedTag> known);
  [[nodiscard]] std::vector<MovedTag> moved(const Uncertainty& uncertainty) const;

 private:
  using Tag = std::pair<Family, int>;

  /// How much further one tag is from its place than the other is, over the latest frames.
  struct Pair {
    Vec3 shift_m = Vec3::Zero();
    double distance_m = 0;
    double count = 0;
  };

  std::map<Tag, std::map<Tag, Pair>> pairs_;
  std::size_t pair_count_ = 0;
};

}  // namespace tagd
