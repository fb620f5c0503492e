#pragma once

#include "calibrate/board/board.h"
#include "draw/sheet.h"

namespace tagd {

/// To print it. The note says how it is to be used.
Artwork board_artwork(const Board& board, std::string note);

}  // namespace tagd
