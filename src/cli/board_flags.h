#pragma once

#include "calibrate/board/board.h"
#include "cli/command.h"
#include "pipeline/settings/detector_table.h"

namespace tagd {

/// The flags that describe a board, which `print` and `calibrate` share. check_board knows their
/// ranges, which depend on one another.
struct BoardTable : SettingTable {
  Setting<BoardKind> board =
      flag("board", one_of<BoardKind>({"charuco", "chessboard", "aprilgrid"}), usually("charuco"),
           "The kind of board.");
  Setting<std::int64_t> columns = flag("columns", a_count(), otherwise("10; in an aprilgrid, 7"),
                                       "Squares across, or in an aprilgrid tags.");
  Setting<std::int64_t> rows_down = flag("rows", a_count(), otherwise("7; in an aprilgrid, 5"),
                                         "Squares down, or in an aprilgrid tags.");
  Setting<double> square_size =
      flag("square_size", a_size(), usually("0.022"), "Metres along a square's side.");
  Setting<double> marker_size = flag("marker_size", a_size(), otherwise("3/4 of a square"),
                                     "Metres along a ChArUco marker's side.");
  Setting<std::string> dictionary = flag("dictionary", a_text("a name as in OpenCV"),
                                         usually("4x4_1000"), "The ArUco dictionary.");
  Setting<bool> legacy_pattern = flag("legacy_pattern", a_switch(), kUnset,
                                      "A ChArUco board as OpenCV drew it before 4.6: with an even "
                                      "number of rows, its top left square is white.");
  Setting<Family> family =
      flag("family", a_family(),
           otherwise("Kalibr's tag36h11Border2 in an aprilgrid, and otherwise tag36h11"),
           "The tags' family.");
  Setting<double> tag_size = flag(
      "tag_size", a_size(),
      otherwise("0.022 in an aprilgrid, and otherwise 0.1651, or less if that does not fit on A4"),
      "Metres along a tag's side, between its corners.");
  Setting<double> tag_spacing = flag("tag_spacing", a_size(), usually("0.3"),
                                     "An aprilgrid's gap between tags, over their size.");
  Setting<std::int64_t> first_id =
      flag("first_id", a_count(), usually("0"), "The lowest id on the board.");

  static ValueType<std::int64_t> a_count() {
    return {"a whole number", an_integer(0, 1'000'000).parse};
  }
  static ValueType<double> a_size() { return {"a number", a_number(0, 1000).parse}; }
};

extern const BoardTable kBoard;

/// Throws UsageError for a bad board, and for a flag that its kind has no use for.
Board board_of(const SettingValues& flags);

/// The flags that give this board, spelt out.
std::string flags_of(const Board& board);

/// Throws UsageError if one of the board's flags, other than these, was given.
void allow_only_board_flags(const SettingValues& flags, const Names& allowed,
                            const std::string& subject);

}  // namespace tagd
