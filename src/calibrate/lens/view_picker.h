#pragma once

#include <cstddef>
#include <vector>

#include "calibrate/board/board_view.h"

namespace tagd {

/// Keeps the most varied of any number of views, and of two that are alike the sharper.
class ViewPicker {
 public:
  static constexpr std::size_t kMaxViews = 60;

  /// Returns whether the view is kept, and is unlike those before it.
  bool offer(BoardView view, FrameSize size);

  [[nodiscard]] const std::vector<BoardView>& views() const { return views_; }

 private:
  std::vector<BoardView> views_;
};

}  // namespace tagd
