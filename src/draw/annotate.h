#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "draw/image.h"
#include "tagd/detection.h"
#include "tagd/frame.h"
#include "tagd/lens.h"
#include "tagd/pose.h"

namespace tagd {

using Rgb = std::array<std::uint8_t, 3>;
using RgbImage = Image<Rgb>;

inline constexpr Rgb kOutlineColor = {0, 230, 60};
inline constexpr Rgb kBottomEdgeColor = {255, 50, 50};
inline constexpr Rgb kIdColor = {255, 230, 0};
inline constexpr std::array<Rgb, 3> kAxisColors = {{{255, 0, 90}, {0, 170, 0}, {40, 120, 255}}};

/// The frame with each tag's outline and id. The bottom edge, from the first corner to the second,
/// has a colour of its own. The frame is on the host, and comes out grey.
RgbImage annotate(const FrameView& frame, std::span<const Detection> detections);

/// Adds a tag's x, y and z axes, in kAxisColors. The lens must be for the picture's size.
void draw_axes(RgbImage& picture, const Lens& lens, const Pose& tag_in_camera, double tag_size_m);

/// Adds a tag's diagonals, in kBottomEdgeColor.
void cross_out(RgbImage& picture, const Detection& tag);

/// Writes a time such as "1:12.345" into the top left corner.
void draw_time(RgbImage& picture, std::string_view time);

}  // namespace tagd
