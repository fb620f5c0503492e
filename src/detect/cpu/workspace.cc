#include "detect/cpu/workspace.h"

#include <algorithm>

namespace tagd::cpu {

ViewPlanes::ViewPlanes(View view_to_hold, int frame_width, int frame_height)
    : view(view_to_hold),
      width(view.side_px(frame_width)),
      height(view.side_px(frame_height)),
      words(divide_up(width, kWordPx)),
      pixels(pixel_offset(patch_rows() * kPatchSidePx)),
      patch_lows(patch_offset(patch_rows())),
      patch_highs(patch_lows.size()),
      row_words(1 + static_cast<std::size_t>(height) * (words + 1)) {}

Workspace::Workspace(std::span<const View> view_list, int frame_width, int frame_height)
    : width(frame_width), height(frame_height) {
  for (const View view : view_list) {
    const ViewPlanes& planes = views.emplace_back(view, width, height);
    for (int row = 0; row < planes.height; row += kStripRows) {
      Strip& strip = strips.emplace_back();
      strip.view = static_cast<int>(views.size()) - 1;
      strip.first_row = row;
      strip.end_row = std::min(row + kStripRows, planes.height);
    }
  }
}

}  // namespace tagd::cpu
