#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/command.h"

namespace tagd {

/// Sets the command's flags, and returns the other arguments in order. Throws UsageError.
/// gflags' own parser would take any command's flags, reorder operands, and exit by itself.
std::vector<std::string> parse_flags(const Command& command,
                                     std::span<const std::string> arguments);

std::string help_text(const Command& command);

/// Whether the command line gave this flag.
bool is_flag_set(const char* name);

/// What the value of a flag stands for. Throws UsageError, listing the choices.
template <typename Value>
Value choose(std::string_view flag, const std::string& value,
             std::initializer_list<std::pair<std::string_view, Value>> choices) {
  std::string names;
  for (const auto& [name, meaning] : choices) {
    if (name == value) return meaning;
    names.append(names.empty() ? "" : ", ").append(name);
  }
  throw UsageError("--" + std::string(flag) + ": '" + value + "' is not one of " + names);
}

}  // namespace tagd
