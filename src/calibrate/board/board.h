#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tagd/detection.h"

// A place on a board is in metres from the top left of its ink, with x right and y down.

namespace tagd {

enum class BoardKind : std::uint8_t {
  kCharuco,     ///< A chessboard with an ArUco marker in each white square, numbered from the top.
  kChessboard,  ///< It must be seen whole.
  kAprilGrid,   ///< Kalibr's: AprilTags, numbered from the bottom, with squares between them.
};

/// All that it takes to print a board, and to find it again.
struct Board {
  BoardKind kind = BoardKind::kCharuco;
  int columns = 10;  ///< Of squares; in a grid, of tags.
  int rows = 7;
  double pitch_m = 0.022;    ///< From one square, or tag, to the next.
  double marker_m = 0.0165;  ///< The side of a marker, or tag.
  int first_id = 0;

  // ChArUco's.
  std::string dictionary = "4x4_1000";
  bool is_legacy = false;  ///< As OpenCV drew it before 4.6: the bottom left square is black.

  /// A grid's. Only Kalibr's family has the squares between its tags.
  Family family = Family::kTag36h11Border2;

  [[nodiscard]] int marker_count() const;

  /// Whether its corners are crossings of two edges, as on a chessboard.
  [[nodiscard]] bool has_crossings() const;

  /// The bottom right of its ink.
  [[nodiscard]] Point extent_m() const;

  /// The middle of a marker, or nothing if the board has none with this id.
  [[nodiscard]] std::optional<Point> marker_center_m(int id) const;
};

/// Throws InputError for a board that cannot be made.
void check_board(const Board& board);

/// Its black squares, with their corners in the order of a tag's.
std::vector<std::array<Point, 4>> board_ink(const Board& board);

}  // namespace tagd
