#pragma once

#include "base/settings/setting.h"

namespace tagd {

inline constexpr std::size_t kMaxQueuedLines = 256;

/// Off is an empty path, and standard output is LineWriter::kStandardOutput.
ValueType<std::filesystem::path> a_results_file();

struct JsonlTable : SettingTable {
  Setting<std::filesystem::path> file = row(
      "jsonl", a_results_file(),
      otherwise("off; without a settings file -, unless an endless source would flood a terminal"),
      Restart::kOutput, "Takes a JSON line for each frame. A file is emptied first.");
};

extern const JsonlTable kJsonl;

}  // namespace tagd
