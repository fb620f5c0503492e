#pragma once

#include "outputs/recording/recorder.h"
#include "pipeline/settings.h"

namespace tagd {

struct RecordTable : SettingTable {
  Setting<std::filesystem::path> folder =
      row(with_flag("folder", "record"), a_path_or_off("a folder"),
          otherwise("off, but the dashboard can record into the state folder"), Restart::kNothing,
          "Records the frames and their results there. A change starts a new file.");
  Setting<bool> enabled = row(
      without_flag("enabled"), a_switch(), usually("true"), Restart::kNothing,
      "With false, recording waits until the robot or the dashboard switches it on.", a_switch());
  Setting<double> max_file_mb =
      row(without_flag("max_file_mb"), a_number(0.1, 1e8),
          otherwise("250, or a quarter of max_total_mb if that is less"), Restart::kNothing,
          "The size at which the next file starts; at most half of max_total_mb.");
  Setting<double> max_total_mb =
      row(without_flag("max_total_mb"), a_number(0.1, 1e8), usually("10000"), Restart::kNothing,
          "Beyond this, the oldest recordings in the folder are deleted.");
};

extern const RecordTable kRecord;

/// Settings that name no folder get one in the state folder, or an empty one if there is nowhere to
/// record, and recording is off. Throws SettingsError.
void complete_record_settings(Settings& settings);

RecordOptions record_options(const SettingValues& values);

}  // namespace tagd
