#pragma once

#include "cli/command.h"

namespace tagd {

/// Takes --flag=value and --flag value, also with one dash, and with dashes for underscores. A
/// switch needs no value. Of most flags the last wins, and after -- all are operands. Throws
/// UsageError.
Arguments parse_arguments(const Command& command, std::span<const std::string> words);

std::string help_text(const Command& command);

}  // namespace tagd
