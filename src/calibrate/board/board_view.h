#pragma once

#include <string>
#include <vector>

#include "formats/pixels.h"
#include "tagd/detection.h"

namespace tagd {

struct BoardCorner {
  int id = 0;  ///< The same in every view.
  Point board_m;
  Point pixel;
  Point residual_px = {};  ///< After a fit: from where the lens puts it to where it was seen.
};

/// The board as one frame shows it.
struct BoardView {
  std::string name;                  ///< Of the frame, for messages.
  std::vector<BoardCorner> corners;  ///< Sorted by id.
  double sharpness = 0;              ///< Summed over the corners, so more of them is more.
};

}  // namespace tagd
