#pragma once

#include <optional>

#include "calibrate/board/board.h"
#include "calibrate/board/board_view.h"
#include "tagd/detector.h"

namespace tagd {

struct BoardSighting {
  std::optional<BoardView> view;  ///< If enough of the board is seen to tell its pose.
  bool is_other_board = false;    ///< Its markers are seen, in another order.
};

class BoardFinder {
 public:
  /// Throws InputError for a bad board.
  explicit BoardFinder(const Board& board);

  /// The frame must be in host memory.
  BoardSighting find(const FrameView& frame);

 private:
  Board board_;
  Detector detector_;  ///< For a grid.
};

}  // namespace tagd
