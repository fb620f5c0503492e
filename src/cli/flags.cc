#include "cli/flags.h"

#include <gflags/gflags.h>

#include <algorithm>
#include <sstream>

namespace tagd {
namespace {

constexpr std::size_t kHelpColumns = 80;
constexpr std::size_t kHelpIndent = 18;

/// `spelling` is what the user wrote before any equals sign.
gflags::CommandLineFlagInfo find_flag(const Command& command, const std::string& spelling) {
  const std::string name = spelling.substr(spelling.starts_with("--") ? 2 : 1);
  gflags::CommandLineFlagInfo flag;
  if (!gflags::GetCommandLineFlagInfo(name.c_str(), &flag) ||
      std::ranges::find(command.flags, flag.name) == command.flags.end()) {
    throw UsageError("unknown flag " + spelling + "; 'tagd " + std::string(command.name) +
                     " --help' lists the flags");
  }
  return flag;
}

void set_flag(const gflags::CommandLineFlagInfo& flag, const std::string& value) {
  if (value.empty()) throw UsageError("--" + flag.name + " needs a value");
  if (gflags::SetCommandLineOption(flag.name.c_str(), value.c_str()).empty()) {
    throw UsageError("--" + flag.name + ": '" + value + "' is not " +
                     (flag.type == "bool" ? "true or false" : "a whole number of a usual size"));
  }
}

/// Fills lines from `line` on, and indents those after the first.
std::string wrap(std::string line, const std::string& text, std::size_t indent) {
  std::string lines;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (line.size() + 1 + word.size() > kHelpColumns) lines += std::exchange(line, "") + '\n';
    line.resize(line.empty() ? indent : std::max(line.size() + 1, indent), ' ');
    line += word;
  }
  return lines + line + '\n';
}

}  // namespace

std::vector<std::string> parse_flags(const Command& command,
                                     std::span<const std::string> arguments) {
  std::vector<std::string> operands;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string& argument = *next++;
    if (argument == "--") {
      operands.insert(operands.end(), next, arguments.end());
      break;
    }
    if (argument.size() < 2 || !argument.starts_with('-')) {
      operands.push_back(argument);
      continue;
    }
    const std::size_t equals = argument.find('=');
    const gflags::CommandLineFlagInfo flag = find_flag(command, argument.substr(0, equals));
    if (equals != std::string::npos) {
      set_flag(flag, argument.substr(equals + 1));
    } else if (flag.type == "bool") {
      set_flag(flag, "true");
    } else {
      set_flag(flag, next == arguments.end() || next->starts_with("--") ? "" : *next++);
    }
  }
  return operands;
}

std::string help_text(const Command& command) {
  std::string text =
      "Usage: tagd " + std::string(command.name) + " [FLAG]..." + std::string(command.operands) +
      "\n\n" + wrap("", std::string(command.summary) + ' ' + std::string(command.details), 0) +
      "\nFlags, written as --flag=value:\n";
  for (const std::string& name : command.flags) {
    const std::string description =
        command.flag_help.contains(name)
            ? command.flag_help.at(name)
            : gflags::GetCommandLineFlagInfoOrDie(name.c_str()).description;
    text += wrap("  --" + name, description, kHelpIndent);
  }
  return text;
}

bool is_flag_set(const char* name) { return !gflags::GetCommandLineFlagInfoOrDie(name).is_default; }

}  // namespace tagd
