#pragma once

#include "base/settings/setting.h"

namespace tagd {

inline constexpr std::size_t kMaxQueuedLines = 256;

/// Off is an empty path, and standard output is LineWriter::kStandardOutput.
ValueType<std::filesystem::path> a_results_file();

struct JsonlTable : SettingTable {
  Setting<std::filesystem::path> file =
      row("jsonl", a_results_file(),
          otherwise("off with a settings file, and standard output without one"), Restart::kOutput,
          "Writes a JSON line for each frame there. A file is emptied first. A live camera's lines "
          "go to a terminal only if you ask.");
};

extern const JsonlTable kJsonl;

}  // namespace tagd
