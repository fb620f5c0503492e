#include "cli/board_flags.h"

#include <algorithm>

#include "draw/sheet.h"

namespace tagd {
namespace {

void read_squares(const SettingValues& flags, Board& board) {
  if (board.kind == BoardKind::kChessboard) {
    allow_only_board_flags(flags, {"board", "columns", "rows", "square_size"}, "a chessboard");
  }
  allow_only_board_flags(flags,
                         {"board", "columns", "rows", "square_size", "marker_size", "dictionary",
                          "legacy_pattern", "first_id"},
                         "a ChArUco board");
  board.pitch_m = flags[kBoard.square_size];
  board.marker_m = flags.find(kBoard.marker_size).value_or(0.75 * board.pitch_m);
  board.dictionary = flags[kBoard.dictionary];
  board.is_legacy = flags[kBoard.legacy_pattern];
}

void read_grid(const SettingValues& flags, Board& board) {
  allow_only_board_flags(
      flags, {"board", "columns", "rows", "family", "tag_size", "tag_spacing", "first_id"},
      "an aprilgrid");
  board.columns = 7;
  board.rows = 5;
  board.family = flags.find(kBoard.family).value_or(board.family);
  board.marker_m = flags.find(kBoard.tag_size).value_or(0.022);
  board.pitch_m = board.marker_m * (1 + flags[kBoard.tag_spacing]);
}

}  // namespace

const BoardTable kBoard;

Board board_of(const SettingValues& flags) try {
  Board board;
  board.kind = flags[kBoard.board];
  board.kind == BoardKind::kAprilGrid ? read_grid(flags, board) : read_squares(flags, board);
  board.columns = static_cast<int>(flags.find(kBoard.columns).value_or(board.columns));
  board.rows = static_cast<int>(flags.find(kBoard.rows_down).value_or(board.rows));
  board.first_id = static_cast<int>(flags[kBoard.first_id]);
  check_board(board);
  return board;
} catch (const InputError& error) {
  throw UsageError(error.what());
}

std::string flags_of(const Board& board) {
  std::string shape =
      " --columns=" + std::to_string(board.columns) + " --rows=" + std::to_string(board.rows);
  if (board.first_id != 0) shape += " --first_id=" + std::to_string(board.first_id);
  if (board.kind == BoardKind::kAprilGrid) {
    return "--board=aprilgrid" + shape + " --family=" + std::string(family_name(board.family)) +
           " --tag_size=" + length_text(board.marker_m) +
           " --tag_spacing=" + length_text(board.pitch_m / board.marker_m - 1);
  }
  shape += " --square_size=" + length_text(board.pitch_m);
  if (board.kind == BoardKind::kChessboard) return "--board=chessboard" + shape;
  return "--board=charuco" + shape + " --marker_size=" + length_text(board.marker_m) +
         " --dictionary=" + board.dictionary + (board.is_legacy ? " --legacy_pattern" : "");
}

void allow_only_board_flags(const SettingValues& flags, const Names& allowed,
                            const std::string& subject) {
  for (const SettingRow* row : kBoard.rows) {
    if (flags.has(*row) && std::ranges::count(allowed, row->key) == 0) {
      throw UsageError("--" + std::string(row->flag) + " does not apply to " + subject +
                       "; see --board");
    }
  }
}

}  // namespace tagd
