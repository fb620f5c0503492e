#pragma once

#include "detect/core/fast_math.h"

namespace tagd::second_look {

/// The power that takes levels to light. Ink returns about a sixteenth of the light that paper
/// does, so levels that are nearer to each other have been through a tone curve.
TAGD_HOST_DEVICE float tone_exponent(float black_level, float white_level) {
  constexpr float kInkOctaves = 4;
  constexpr float kMaxExponent = 2.3F;
  return clamped(-kInkOctaves / near_log2((black_level + 1) / (white_level + 2)), 1.0F,
                 kMaxExponent);
}

}  // namespace tagd::second_look
