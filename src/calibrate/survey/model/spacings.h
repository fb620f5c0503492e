#pragma once

#include <cstdint>
#include <map>
#include <utility>

namespace tagd {

/// How far apart two tags look in one frame, which needs no mount and no pose of the camera.
struct Spacing {
  double seen_m;
  double typed_m;
};

using Spacings = std::map<std::pair<int, int>, Spacing>;  ///< By the two ids, rising.

struct SpacingVerdict {
  enum Kind : std::uint8_t { kUnsure, kFits, kOtherSize, kOtherLayout };

  Kind kind = kUnsure;
  double size_factor = 1;  ///< Of the true tag size to the typed.
};

/// Notices only gross mistakes, which no single tag, lens or slight error of size explains.
SpacingVerdict judge_spacings(const Spacings& spacings);

}  // namespace tagd
