#include "service/settings/load_settings.h"

#include <algorithm>
#include <sstream>

#include "base/document/json_writer.h"
#include "base/log.h"
#include "base/secrets.h"
#include "formats/recording/recording_names.h"
#include "formats/ros/ros_messages.h"
#include "pipeline/output.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/settings/pose_table.h"
#include "pipeline/settings/service_table.h"
#include "pipeline/source.h"
#include "service/settings/all_rows.h"
#include "service/settings/load_cameras.h"
#include "service/settings/pose_needs.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

constexpr int kSettingsVersion = 1;

/// Whether anything but comments follows a marker that ends the first document.
bool has_second_document(const std::string& yaml) {
  bool has_begun = false;
  bool has_ended = false;
  std::istringstream lines(yaml);
  for (std::string line; std::getline(lines, line);) {
    const bool is_marker = line.starts_with("---") || line.starts_with("...");
    has_ended = has_ended || (is_marker && has_begun);
    const std::size_t first = line.find_first_not_of(" \t\r\xEF\xBB\xBF", is_marker ? 3 : 0);
    if (first == std::string::npos || line[first] == '#' || line[0] == '%') continue;
    if (has_ended) return true;
    has_begun = has_begun || line.compare(first, 3, "---") != 0;  // After a byte order mark.
  }
  return false;
}

void warn_of_the_text(const SettingsText& text, Settings& settings) {
  std::ranges::copy(text.warnings, std::back_inserter(settings.warnings));
  std::ranges::copy(text.warnings, std::back_inserter(settings.left_out));
  if (!has_second_document(text.yaml)) return;
  settings.warnings.push_back(settings.file.string() +
                              ": all after the line '---' is a second document, and is ignored");
}

Names top_level_keys() {
  Names keys = {"version", kCamera.section, kDetector.section, kPoses.section};
  for (const SettingRow* row : daemon_rows()) {
    const std::string_view key = row->section.empty() ? row->key : row->section;
    if (std::ranges::count(keys, key) == 0) keys.push_back(key);
  }
  return keys;
}

/// Says where a key belongs that is right, but stands in the wrong place.
void refuse_misplaced_keys(const RawValue& map, std::string_view section) {
  const Rows rows = all_rows();
  for (const auto& [key, value] : map.entries()) {
    const auto is_here = [&, &key = key](const SettingRow* row) {
      return row->section == key || (row->key == key && row->section == section);
    };
    const auto row = std::ranges::find(rows, key, &SettingRow::key);
    if (row == rows.end() || std::ranges::any_of(rows, is_here)) continue;
    const std::string home((*row)->section);
    value.fail("unknown key here; it belongs " +
               (home.empty() ? "at the top of the file" : "under " + home));
  }
}

Settings read_cameras_and_poses(const RawValue& document, const fs::path& file,
                                const Flags& flags) {
  // Before the other keys, which a newer file may spell in other ways.
  if (const RawValue version = document["version"];
      !version.is_nothing() && version.integer(1, 1000) > kSettingsVersion) {
    version.fail("the file is for a newer tagd");
  }
  refuse_misplaced_keys(document, {});
  std::ignore = document.entries(top_level_keys());
  if (document[kCamera.section].is_nothing())
    document.fail("it needs a list named cameras; with 'cameras: []', the set-up page adds them");
  for (const RawValue& camera : document[kCamera.section].items()) {
    refuse_misplaced_keys(camera, kCamera.section);
  }

  Settings settings;
  settings.file = file;
  settings.flags = flags;
  settings.cameras = read_cameras(document[kCamera.section], document[kDetector.section], flags);
  settings.poses.read_section(document[kPoses.section], kPoses.rows, flags);
  if (settings.cameras.size() > 1 && flags.contains(kCamera.mount.flag)) {
    settings.warnings.emplace_back("--mount puts all cameras in one place; --name picks one");
  }
  return settings;
}

void read_daemon_rows(const RawValue& document, Settings& settings) {
  std::map<std::string_view, Rows> sections;
  for (const SettingRow* row : daemon_rows()) sections[row->section].push_back(row);
  for (const auto& [section, rows] : sections) {
    if (section.empty()) {
      settings.values.read_section(document, rows, settings.flags, top_level_keys());
    } else {
      settings.values.read_section(document[section], rows, settings.flags);
    }
  }
}

/// One recording stands in for all of a file's cameras, so none may fall back on another's frames.
void insist_on_own_frames(const RawValue& document, Settings& settings) {
  if (document[kCamera.section].items().size() == 1) return;
  for (CameraSettings& camera : settings.cameras)
    camera.values.imply(kReplay.topic, as_utf8(camera.name));
}

/// Leaves the cameras that would play this topic anyway.
void pick_by_topic(const std::string& topic, Settings& settings) {
  std::erase_if(settings.cameras, [&](const CameraSettings& camera) {
    return topic != camera.name && topic != camera.values[kReplay.topic] &&
           !topic.starts_with('/' + camera.name + '/') &&
           !topic.starts_with('/' + ros_name(camera.name) + '/');
  });
  if (settings.cameras.empty()) {
    throw SettingsError("--topic: no camera of the file plays it; --name picks one to do so");
  }
}

/// It may hold the layout that a robot sent.
bool plays_a_recording(const CameraSettings& camera) {
  return camera.kind->nature == SourceNature::kRecording;
}

void play_instead(std::span<const std::string> inputs, CameraSettings& camera) {
  camera.files = {inputs.begin(), inputs.end()};
  camera.kind = &kind_of_path(inputs.front());
}

/// Without a camera, the daemon is there only to be given one.
void check_cameras_can_be_added(const RawValue& document, const Settings& settings) {
  if (settings.flags.contains(kCamera.source.flag))
    document[kCamera.section].fail("--source replaces a camera's source, but none is listed");
  if (!settings.values[kService.listen])
    document[kCamera.section].fail("list a camera, since 'listen: off' leaves no set-up page");
}

std::vector<Attachment> documents_of(const Settings& settings, const std::string& yaml) {
  std::vector<Attachment> documents;
  if (!settings.file.empty())
    documents.push_back({"settings.yaml", "application/yaml", without_secrets(yaml)});
  std::string lines;
  for (const auto& [name, text] : settings.flags) lines += "--" + name + '=' + text + '\n';
  documents.push_back({"flags.txt", "text/plain", without_secrets(lines)});
  for (const CameraSettings& camera : settings.cameras) {
    if (!camera.calibration) continue;
    documents.push_back({camera.name + std::string(kCalibrationEnding), "application/yaml",
                         to_yaml(camera.calibration->lens)});
  }
  if (settings.poses.has(kPoses.layout)) {
    documents.push_back(
        {kLayoutAttachment, "application/json", to_json(settings.poses[kPoses.layout])});
  }
  for (const Bundle& bundle : settings.poses[kPoses.bundles].bundles)
    documents.push_back({bundle.name + ".bundle.json", "application/json", to_json(bundle.layout)});
  return documents;
}

/// Tells of the page's changes, also in an error, which then has no line to point at.
Settings naming_any_changes(const SettingsText& text, const auto& load) try {
  if (!text.changed_keys.empty()) log_info(text.describe_changes());
  return load();
} catch (const SettingsError& error) {
  if (text.changed_keys.empty()) throw;
  throw SettingsError(text.file.string() + ", with the set-up page's changes in " +
                      text.changes_folder.string() + ": " + without_place(error.what(), text.file));
}

Settings load_for_replay(const SettingsText& text, const Flags& flags,
                         std::span<const std::string> inputs) {
  const RawValue document = RawValue::of_yaml(text.yaml, text.file);
  Flags other_flags = flags;
  const auto topic = other_flags.extract(std::string(kReplay.topic.flag));
  Settings settings = read_cameras_and_poses(document, text.file, other_flags);
  if (settings.cameras.empty()) document[kCamera.section].fail("there is no camera to play");
  warn_of_the_text(text, settings);
  if (topic && settings.cameras.size() > 1) pick_by_topic(topic.mapped(), settings);
  for (const std::string& input : inputs) {
    std::error_code ignored;  // Opening it tells what is wrong.
    if (settings.cameras.size() > 1 && fs::exists(input, ignored) &&
        kind_of_path(input).nature != SourceNature::kRecording) {
      throw SettingsError(
          input +
          " is not a recording, so it cannot stand in for several cameras; --name picks one");
    }
  }
  if (!inputs.empty()) insist_on_own_frames(document, settings);
  for (CameraSettings& camera : settings.cameras) {
    camera.values.read_flags({&kReplay.topic}, flags);
    camera.values.set(kReplay.loop, false);
    if (!inputs.empty()) play_instead(inputs, camera);
    if (camera.is_live())
      camera.values.fail(kCamera.source, "it is a live camera; name a recording to play");
  }
  complete_cameras(settings);
  warn_of_idle_calibrations(settings);
  if (text.changed_keys.empty()) check_mounts(settings, true);  // The file's outputs may need them.
  return settings;
}

}  // namespace

Settings load_settings(const fs::path& file, const Flags& flags,
                       const fs::path& usual_state_folder) {
  const SettingsText text = text_in_force(file, flags, usual_state_folder);
  return naming_any_changes(text,
                            [&] { return load_settings_text(text, flags, usual_state_folder); });
}

Settings load_settings_text(const SettingsText& text, const Flags& flags,
                            const fs::path& usual_state_folder) {
  const RawValue document = RawValue::of_yaml(text.yaml, text.file);
  Settings settings = read_cameras_and_poses(document, text.file, flags);
  warn_of_the_text(text, settings);
  read_daemon_rows(document, settings);
  settings.values.imply(kService.state_folder, usual_state_folder);
  if (settings.cameras.empty()) check_cameras_can_be_added(document, settings);
  if (flags.contains("source")) insist_on_own_frames(document, settings);
  complete_cameras(settings);
  for (const OutputKind& kind : output_kinds()) kind.complete(settings);
  // On the page, a mount may come before the calibration or the layout that it waits for.
  if (text.changed_keys.empty()) {
    check_mounts(settings, settings.outputs_need_mounts || settings.has_robot ||
                               std::ranges::any_of(settings.cameras, plays_a_recording));
  }
  warn_of_idle_calibrations(settings);
  warn_of_no_robot_pose(settings);
  settings.documents = documents_of(settings, text.yaml);
  return settings;
}

Settings load_replay_settings(const fs::path& file, const Flags& flags,
                              std::span<const std::string> inputs) {
  const SettingsText text = text_in_force(file, flags, default_state_folder());
  return naming_any_changes(text, [&] { return load_for_replay(text, flags, inputs); });
}

Settings settings_for_inputs(const Flags& flags, std::span<const std::string> inputs) {
  Settings settings;
  CameraSettings& camera = settings.cameras.emplace_back();
  camera.values.read_flags(joined({camera_rows(), kDetector.rows}), flags);
  settings.poses.read_flags(kPoses.rows, flags);  // They may name a family from a file.
  check_detector_options(camera.values);
  camera.name = camera.values.find(kCamera.name).value_or("camera");
  camera.calibration = calibration_of(camera.values);
  play_instead(inputs, camera);
  complete_poses(settings);
  warn_of_idle_calibrations(settings);
  check_mounts(settings, false);
  if (!camera.calibration && asks_for_poses(settings.poses)) {
    throw SettingsError(std::string(settings.poses.has(kPoses.bundles)
                                        ? "--bundle needs"
                                        : "--tag_size and --layout need") +
                        " --calibration, or a bag with CameraInfo");
  }
  return settings;
}

}  // namespace tagd
