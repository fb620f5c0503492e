#include "detect/cpu/workspace.h"

#include <algorithm>

namespace tagd::cpu {

ViewPlanes::ViewPlanes(View view_to_hold, int frame_width, int frame_height,
                       const ViewPlanes* alike)
    : view(view_to_hold),
      original(alike),
      width(view.side_px(frame_width)),
      height(view.side_px(frame_height)),
      words(divide_up(width, kWordPx)),
      pixels(alike != nullptr ? 0 : pixel_offset(patch_rows() * kPatchSidePx)),
      patch_lows(pixels.size() / squared(kPatchSidePx)),
      patch_highs(patch_lows.size()),
      row_words(1 + static_cast<std::size_t>(height) * (words + 1)) {}

Workspace::Workspace(std::span<const View> view_list, int frame_width, int frame_height)
    : width(frame_width), height(frame_height) {
  views.reserve(view_list.size());
  for (const View view : view_list) {
    const auto alike = std::ranges::find_if(
        views, [&](const ViewPlanes& earlier) { return view.has_pixels_of(earlier.view); });
    const ViewPlanes& planes =
        views.emplace_back(view, width, height, alike == views.end() ? nullptr : &*alike);
    for (int row = 0; row < planes.height; row += kStripRows) {
      Strip& strip = strips.emplace_back();
      strip.view = static_cast<int>(views.size()) - 1;
      strip.first_row = row;
      strip.end_row = std::min(row + kStripRows, planes.height);
    }
  }
}

}  // namespace tagd::cpu
