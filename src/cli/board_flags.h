#pragma once

#include <string>
#include <vector>

#include "calibrate/board/board.h"
#include "cli/command.h"

// The flags that describe a board, which `print` and `calibrate` share.

namespace tagd {

/// Puts them before the command's own, and --output, --overwrite and --log_level after.
Command with_board_flags(Command command);

/// Throws UsageError for a bad board, and for a flag that its kind has no use for.
Board board_from_flags();

/// The flags that give this board, spelt out.
std::string flags_of(const Board& board);

/// Throws UsageError if one of the board's flags, other than these, was given.
void allow_only_board_flags(const std::vector<std::string>& allowed, const std::string& subject);

/// The value of a flag that holds one number, or `usual`. Throws UsageError.
double number_flag(const char* name, double usual);

/// The one family of --family, or `usual`. Throws UsageError.
Family family_flag(Family usual);

}  // namespace tagd
