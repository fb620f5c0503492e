#include "calibrate/board/board_artwork.h"

namespace tagd {

Artwork board_artwork(const Board& board, std::string note) {
  constexpr double kMmPerM = 1000;
  Artwork artwork = {.ink = board_ink(board),
                     .width_mm = board.extent_m().x * kMmPerM,
                     .height_mm = board.extent_m().y * kMmPerM,
                     .clear_mm = board.pitch_m * kMmPerM / 2,
                     .title = "Calibration board: fix it to something flat and stiff",
                     .note = std::move(note)};
  for (Quadrangle& shape : artwork.ink) {
    for (Point& corner : shape) corner = {corner.x * kMmPerM, corner.y * kMmPerM};
  }
  return artwork;
}

}  // namespace tagd
