#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "render/image.h"
#include "tagd/detection.h"
#include "tagd/frame.h"

namespace tagd {

using Rgb = std::array<std::uint8_t, 3>;
using RgbImage = Image<Rgb>;

inline constexpr Rgb kOutlineColor = {0, 230, 60};
inline constexpr Rgb kBottomEdgeColor = {255, 50, 50};
inline constexpr Rgb kIdColor = {255, 230, 0};

/// The frame with each tag's outline and id. The bottom edge, from the first corner to the second,
/// has a colour of its own. Throws InputError unless the frame is kGray8 or kGray16.
RgbImage annotate(const FrameView& frame, std::span<const Detection> detections);

}  // namespace tagd
