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
          "Beyond this, the oldest recordings in the folder are deleted. Matches go last.");
  Setting<bool> while_enabled =
      row(without_flag("while_enabled"), a_switch(), usually("false"), Restart::kNothing,
          "With networktables, records only while the robot is enabled, and names each match.");
  Setting<double> before_s =
      row(without_flag("before_s"), a_number(0, 60), usually("5"), Restart::kNothing,
          "How long before the robot is enabled such a recording starts.");
  Setting<double> after_s = row(without_flag("after_s"), a_number(0, 600), usually("5"),
                                Restart::kNothing, "How long after the robot is disabled it ends.");
  Setting<double> picture_fps = row(
      without_flag("picture_fps"), a_number(1, 2000), otherwise("every picture"), Restart::kNothing,
      "The most pictures a second to record of each camera. Every result is still recorded.");
  Setting<bool> compress =
      row(without_flag("compress"), a_switch(), usually("false"), Restart::kNothing,
          "Records a camera's uncompressed pictures as grey JPEGs.");
};

extern const RecordTable kRecord;

/// Settings that name no folder get one in the state folder, or an empty one if there is nowhere to
/// record, and recording is off. If the robot is to decide when to record, `enabled` becomes false,
/// and otherwise `while_enabled` does. Throws SettingsError.
void complete_record_settings(Settings& settings);

RecordOptions record_options(const SettingValues& values);

}  // namespace tagd
