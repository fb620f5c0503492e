#include "calibrate/lens/frame_coverage.h"

#include <algorithm>

namespace tagd {

FrameCoverage::FrameCoverage(std::span<const BoardView> views, FrameSize size) {
  const auto cell = [](double at_px, int size_px, int cells) {
    return std::clamp(static_cast<int>(at_px * cells / size_px), 0, cells - 1);
  };
  for (const BoardView& view : views) {
    for (const BoardCorner& corner : view.corners) {
      const int row = cell(corner.pixel.y, size.height, kRows);
      cells_[row][cell(corner.pixel.x, size.width, kColumns)] = true;
    }
  }
}

int FrameCoverage::percent() const {
  int count = 0;
  for (const auto& row : cells_) count += static_cast<int>(std::ranges::count(row, true));
  return 100 * count / (kColumns * kRows);
}

std::string FrameCoverage::emptiest_part() const {
  constexpr std::array kParts = {"top left", "top",         "top right", "left",        "middle",
                                 "right",    "bottom left", "bottom",    "bottom right"};
  std::array<int, kParts.size()> held = {};
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kColumns; ++column) {
      held[3 * (3 * row / kRows) + 3 * column / kColumns] += holds(column, row) ? 1 : 0;
    }
  }
  return kParts[std::ranges::min_element(held) - held.begin()];
}

}  // namespace tagd
