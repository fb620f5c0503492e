#include "outputs/recording/record_table.h"

#include <algorithm>
#include <cmath>

#include "pipeline/settings/service_table.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

constexpr double kUsualFileMb = 250;

bool would_endanger_a_replay(const Settings& settings, const fs::path& folder) {
  const auto is_in_folder = [&](const fs::path& file) {
    std::error_code ignored;
    return file.extension() == ".mcap" && equivalent(absolute(file).parent_path(), folder, ignored);
  };
  return settings.plays(folder) ||
         std::ranges::any_of(settings.cameras, [&](const CameraSettings& camera) {
           return std::ranges::any_of(camera.files, is_in_folder);
         });
}

}  // namespace

const RecordTable kRecord{SettingTable("record")};

void complete_record_settings(Settings& settings) {
  SettingValues& values = settings.values;
  for (const SettingRow* row : kRecord.rows) {
    if (values.has(*row) && !values.has(kRecord.folder)) values.fail(*row, "record needs a folder");
  }
  values.imply(kRecord.max_file_mb, std::min(kUsualFileMb, values[kRecord.max_total_mb] / 4));
  if (values[kRecord.max_file_mb] > values[kRecord.max_total_mb] / 2) {
    values.fail(kRecord.max_file_mb, "it must be at most half of max_total_mb");
  }
  if (values[kRecord.folder].empty()) {
    const fs::path& state = values[kService.state_folder];
    const bool has_room =
        !state.empty() && !would_endanger_a_replay(settings, state / "recordings");
    values.set(kRecord.folder, has_room ? state / "recordings" : fs::path());
    values.set(kRecord.enabled, false);
  } else if (would_endanger_a_replay(settings, values[kRecord.folder])) {
    values.fail(kRecord.folder,
                "recording there could delete what is being replayed; give --record=off");
  } else if (values.origin(kRecord.folder) == Origin::kFlag && !values[kRecord.enabled]) {
    settings.warnings.emplace_back(
        "--record: the settings say 'enabled: false', so recording waits to be switched on");
  }
  for (const SettingRow* row : {&kRecord.before_s, &kRecord.after_s}) {
    if (values.has(*row) && !values.has(kRecord.while_enabled))
      values.fail(*row, "it needs while_enabled");
  }
  if (values[kRecord.while_enabled]) {
    const bool follows_robot = settings.has_robot && values[kRecord.enabled];
    values.amend(follows_robot ? kRecord.enabled : kRecord.while_enabled, false);
  }
}

RecordOptions record_options(const SettingValues& values) {
  constexpr double kMegabyte = 1e6;
  return {.folder = values[kRecord.folder],
          .max_file_bytes = std::llround(values[kRecord.max_file_mb] * kMegabyte),
          .max_total_bytes = std::llround(values[kRecord.max_total_mb] * kMegabyte)};
}

}  // namespace tagd
