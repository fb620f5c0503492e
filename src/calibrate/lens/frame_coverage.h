#pragma once

#include <array>
#include <span>
#include <string>

#include "calibrate/board/board_view.h"

namespace tagd {

/// Which cells of a grid over the frame hold a corner of some view.
class FrameCoverage {
 public:
  static constexpr int kColumns = 12;
  static constexpr int kRows = 9;

  FrameCoverage(std::span<const BoardView> views, FrameSize size);

  [[nodiscard]] bool holds(int column, int row) const { return cells_[row][column]; }
  [[nodiscard]] int percent() const;

  /// The ninth of the frame with the most empty cells, such as "top left".
  [[nodiscard]] std::string emptiest_part() const;

 private:
  std::array<std::array<bool, kColumns>, kRows> cells_ = {};
};

}  // namespace tagd
