#include "cli/flags.h"

#include <algorithm>
#include <sstream>

#include "service/settings/all_rows.h"

namespace tagd {
namespace {

/// Whoever repeats one of these may expect both to count. Others are repeated to override them.
const Names kSeemToAddUp = {"calibration", "config", "exclude_tags", "family", "ids", "layout",
                            "odometry",    "source", "tag_size",     "topic",  "udp"};

/// These do add up, as the items of one list.
const Names kAddUp = {"bundle", "ros2_frames", "ros2_topics"};

constexpr std::size_t kHelpColumns = 80;
constexpr std::size_t kHelpIndent = 18;

/// `spelling` is what the user wrote before any equals sign.
const SettingRow& find_flag(const Command& command, const std::string& spelling) {
  std::string name = spelling.substr(spelling.starts_with("--") ? 2 : 1);
  std::ranges::replace(name, '-', '_');
  if (name == "output") name = "out";  // As release 0.1 spelt it.
  const auto row = std::ranges::find(command.rows, name, &SettingRow::flag);
  if (row != command.rows.end() && !name.empty()) return **row;
  throw UsageError("unknown flag " + spelling + "; 'tagd " + std::string(command.name) +
                   " --help' lists the flags");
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

Arguments parse_arguments(const Command& command, std::span<const std::string> words) {
  Arguments arguments;
  for (auto next = words.begin(); next != words.end();) {
    const std::string& word = *next++;
    if (word == "--") {
      arguments.operands.insert(arguments.operands.end(), next, words.end());
      break;
    }
    if (word.size() < 2 || !word.starts_with('-')) {
      arguments.operands.push_back(word);
      continue;
    }
    const std::size_t equals = word.find('=');
    const SettingRow& row = find_flag(command, word.substr(0, equals));
    std::string& value = arguments.flags[std::string(row.flag)];
    const std::string earlier = value;
    if (equals != std::string::npos) {
      value = word.substr(equals + 1);
    } else if (row.is_switch) {
      value = "true";
    } else {
      value = next == words.end() || next->starts_with("--") ? "" : *next++;
    }
    if (value.empty()) throw UsageError("--" + std::string(row.flag) + " needs a value");
    if (!earlier.empty() && std::ranges::count(kAddUp, row.flag) > 0)
      value.insert(0, earlier + ',');
    if (!earlier.empty() && earlier != value && std::ranges::count(kSeemToAddUp, row.flag) > 0) {
      arguments.warnings.push_back("--" + std::string(row.flag) +
                                   " is given twice, and only the last counts");
    }
  }
  return arguments;
}

std::string help_text(const Command& command) {
  std::string text =
      "Usage: tagd " + std::string(command.name) + " [FLAG]..." + std::string(command.operands) +
      "\n\n" + wrap("", std::string(command.summary) + ' ' + std::string(command.details), 0) +
      "\nFlags, written as --flag=value:\n";
  for (const SettingRow* row : command.rows) {
    if (row->flag.empty()) continue;
    std::string start = "  --" + std::string(row->flag);
    if (start.size() + 2 > kHelpIndent) text += std::exchange(start, "") + '\n';
    text += wrap(start, describe(*row), kHelpIndent);
  }
  return text;
}

}  // namespace tagd
