#pragma once

#include <span>
#include <vector>

#include "calibrate/board/board.h"
#include "detect/core/geometry.h"

namespace tagd {

/// An ArUco marker or an AprilTag in a frame.
struct Marker {
  int id = 0;
  Corners corners = {};  ///< Clockwise from its top left.
};

/// About where one of a board's corners is in a frame.
struct CornerGuess {
  int id = 0;  ///< The same in every frame.
  Point board_m;
  Vec2 pixel = {};
  float clear_px = 0;  ///< How far around it there are no edges but its own.
};

struct MarkerMatch {
  std::vector<CornerGuess> corners;  ///< Sorted by id.
  bool is_other_board = false;       ///< There are many markers, and they lie in another order.
};

/// A marker counts only if it agrees with a neighbour on the point midway between them. Grids are
/// drawn with their tags any way up, and numbered from the top or the bottom, so each is tried.
MarkerMatch match_markers(const Board& board, std::span<const Marker> markers);

}  // namespace tagd
