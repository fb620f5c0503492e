#include "cli/board_flags.h"

#include <gflags/gflags.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cli/flags.h"
#include "draw/sheet.h"

DEFINE_string(board, "charuco", "charuco, chessboard or aprilgrid.");
DEFINE_int32(columns, 0, "Squares across, 10 by default; in an aprilgrid tags, 7 by default.");
DEFINE_int32(rows, 0, "Squares down, 7 by default; in an aprilgrid tags, 5 by default.");
DEFINE_string(square_size, "", "Metres along a square's side. Default: 0.022.");
DEFINE_string(marker_size, "", "Metres along a ChArUco marker's side. Default: 3/4 of a square.");
DEFINE_string(dictionary, "4x4_1000",
              "The ArUco dictionary, as OpenCV names it. Default: 4x4_1000.");
DEFINE_bool(legacy_pattern, false,
            "A ChArUco board as OpenCV drew it before 4.6: with an even number of rows, its top "
            "left square is white.");
DEFINE_string(tag_spacing, "", "An aprilgrid's gap between tags, over their size. Default: 0.3.");
DEFINE_int32(first_id, 0, "The lowest id on the board. Default: 0.");

namespace tagd {
namespace {

const std::vector<std::string> kBoardFlags = {
    "board",          "columns", "rows",     "square_size", "marker_size", "dictionary",
    "legacy_pattern", "family",  "tag_size", "tag_spacing", "first_id"};

std::string value_of(const char* flag) {
  return gflags::GetCommandLineFlagInfoOrDie(flag).current_value;
}

void read_squares(Board& board) {
  if (board.kind == BoardKind::kChessboard) {
    allow_only_board_flags({"board", "columns", "rows", "square_size"}, "a chessboard");
  }
  allow_only_board_flags({"board", "columns", "rows", "square_size", "marker_size", "dictionary",
                          "legacy_pattern", "first_id"},
                         "a ChArUco board");
  board.pitch_m = number_flag("square_size", board.pitch_m);
  board.marker_m = number_flag("marker_size", 0.75 * board.pitch_m);
  board.dictionary = FLAGS_dictionary;
  board.is_legacy = FLAGS_legacy_pattern;
}

void read_grid(Board& board) {
  allow_only_board_flags(
      {"board", "columns", "rows", "family", "tag_size", "tag_spacing", "first_id"},
      "an aprilgrid");
  board.columns = 7;
  board.rows = 5;
  board.family = family_flag(board.family);
  board.marker_m = number_flag("tag_size", 0.022);
  board.pitch_m = board.marker_m * (1 + number_flag("tag_spacing", 0.3));
}

}  // namespace

Command with_board_flags(Command command) {
  command.flags.insert(command.flags.begin(), kBoardFlags.begin(), kBoardFlags.end());
  command.flags.insert(command.flags.end(), {"output", "overwrite", "log_level"});
  return command;
}

Board board_from_flags() try {
  using enum BoardKind;
  Board board;
  board.kind = choose<BoardKind>(
      "board", FLAGS_board,
      {{"charuco", kCharuco}, {"chessboard", kChessboard}, {"aprilgrid", kAprilGrid}});
  board.kind == kAprilGrid ? read_grid(board) : read_squares(board);
  if (is_flag_set("columns")) board.columns = FLAGS_columns;
  if (is_flag_set("rows")) board.rows = FLAGS_rows;
  board.first_id = FLAGS_first_id;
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

void allow_only_board_flags(const std::vector<std::string>& allowed, const std::string& subject) {
  for (const std::string& flag : kBoardFlags) {
    if (is_flag_set(flag.c_str()) && std::ranges::count(allowed, flag) == 0) {
      throw UsageError("--" + flag + " does not apply to " + subject + "; see --board");
    }
  }
}

double number_flag(const char* name, double usual) {
  if (!is_flag_set(name)) return usual;
  const std::string text = value_of(name);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || *end != '\0' || !std::isfinite(number)) {
    throw UsageError("--" + std::string(name) + ": '" + text +
                     "' is not a plain number such as 0.025");
  }
  return number;
}

Family family_flag(Family usual) try {
  return is_flag_set("family") ? parse_family(value_of("family")) : usual;
} catch (const InputError& error) {
  throw UsageError(std::string("--family: ") + error.what());
}

}  // namespace tagd
