#include "pipeline/settings.h"

#include <algorithm>
#include <cmath>

#include "base/input_file.h"
#include "base/settings/raw_value.h"
#include "formats/file_format.h"
#include "outputs/jsonl/line_writer.h"
#include "pipeline/settings/pose_table.h"
#include "service/settings/load_cameras.h"
#include "service/settings/robot_keys.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

constexpr int kSettingsVersion = 1;
constexpr const char* kWithoutAFile = "{cameras: [{source: sim}], jsonl: '-'}";

std::string read_text(const fs::path& path) try {
  const InputFile file(path);
  std::string text = file.peek(0, kMaxSettingsBytes + 1);
  if (text.size() > kMaxSettingsBytes) {
    throw InputError("it is larger than " + std::to_string(kMaxSettingsBytes >> 10) + " KiB");
  }
  return text;
} catch (const InputError& error) {
  throw SettingsError(path.string() + ": " + error.what());
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code ignored;
  return fs::equivalent(one, other, ignored);
}

/// The file is emptied, so two names swapped by mistake must not cost a recording.
std::string read_jsonl(const Setting& value, const fs::path& file, const Settings& settings) {
  if (value.text() == "off") return "";
  if (value.text() == JsonLinesOutput::kStandardOutput) return value.text();
  const fs::path path = value.path();
  const auto reads_it = [&](const CameraSettings& camera) {
    return is_same_file(path, camera.request.source);
  };
  if (has_media_extension(path) || is_same_file(path, file) ||
      std::ranges::any_of(settings.cameras, reads_it)) {
    value.fail(path.string() + " is the name of an image, a video or another input");
  }
  return path;
}

void read_record(const Setting& value, const Flags& flags, Settings& settings) {
  constexpr double kMegabyte = 1e6;
  const Section keys(value, {"folder", "enabled", "max_file_mb", "max_total_mb"});
  if (const auto v = keys["enabled"]) settings.is_recording = v->boolean();
  const auto bytes = [&](const char* key, std::int64_t usual) -> std::int64_t {
    return keys[key] ? std::llround(keys[key]->number(0.1, 1e8) * kMegabyte) : usual;
  };
  RecordOptions options;
  options.max_total_bytes = bytes("max_total_mb", options.max_total_bytes);
  options.max_file_bytes =
      bytes("max_file_mb", std::min(options.max_file_bytes, options.max_total_bytes / 4));
  if (options.max_file_bytes > options.max_total_bytes / 2) {
    keys["max_file_mb"]->fail("it must be at most half of max_total_mb");
  }
  const std::optional<Setting> folder =
      flags.contains("record") ? Setting::of_flag("record", flags.at("record")) : keys["folder"];
  if (!folder && !value.entries().empty()) value.fail("it needs a folder");
  if (!folder || folder->text() == "off") return;
  options.folder = folder->path();
  if (settings.replays_from(options.folder)) {
    folder->fail("recording there could delete what is being replayed; give --record=off");
  }
  settings.record = options;
}

/// It has a file of its own, since recordings carry the settings to whoever may download them.
std::string read_token(const Setting& value) {
  constexpr std::size_t kMinBytes = 8;
  constexpr std::size_t kMaxBytes = 256;
  std::string text;
  try {
    text = read_text(value.path());
  } catch (const SettingsError& error) {
    value.fail(error.what());
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  if (text.size() < kMinBytes || text.size() > kMaxBytes ||
      std::ranges::any_of(text, [](char c) { return c <= ' ' || c > '~'; })) {
    value.fail("the file must hold one word of 8 to 256 ASCII characters");
  }
  return text;
}

std::vector<std::string> read_hosts(const Setting& list) {
  std::vector<std::string> hosts;
  for (const Setting& item : list.items()) {
    if (hosts.emplace_back(item.text()).find_first_of("/*, ") != std::string::npos) {
      item.fail("give plain names in a list, such as [vision.example.org, localhost]");
    }
  }
  return hosts;
}

}  // namespace

bool Settings::replays_from(const fs::path& folder) const {
  return std::ranges::any_of(cameras, [&](const CameraSettings& camera) {
    const fs::path source = camera.request.source;
    return is_same_file(source, folder) ||
           (source.extension() == ".mcap" &&
            is_same_file(fs::absolute(source).parent_path(), folder));
  });
}

bool Settings::has_live_camera() const {
  return std::ranges::any_of(cameras, &CameraSettings::is_live);
}

Settings load_settings(const fs::path& file, const Flags& flags,
                       const std::function<void(DetectorOptions&)>& adjust) {
  const std::string yaml = file.empty() ? kWithoutAFile : read_text(file);
  const Setting document = Setting::parse(yaml, file);
  // Before the other keys, which a newer file may spell in other ways.
  for (const auto& [key, value] : document.entries()) {
    if (key == "version" && value.integer(1, 1000) > kSettingsVersion) {
      value.fail("the file is for a newer tagd");
    }
  }
  Flags plain_flags = flags;
  // These override one key, and not the whole section.
  plain_flags.erase("record");
  plain_flags.erase("networktables");
  const Section keys(
      document,
      {"version", "cameras", "detector", "poses", "networktables", "udp", "jsonl", "record",
       "listen", "token_file", "allowed_hosts", "state_folder", "log_level"},
      plain_flags);
  if (!keys["cameras"]) document.fail("it needs a list named cameras");

  Settings settings;
  settings.flags = flags;
  settings.cameras = read_cameras(*keys["cameras"], keys["detector"], flags);
  for (CameraSettings& camera : settings.cameras) {
    if (adjust) adjust(camera.detector);
  }
  settings.poses = read_poses(keys["poses"].value_or(Setting::parse("", file)), flags);
  settings.networktables =
      read_networktables(keys["networktables"].value_or(Setting::parse("", file)), flags);
  if (const auto v = keys["udp"]) settings.udp = read_udp(*v);
  if (const auto v = keys["jsonl"]) settings.jsonl = read_jsonl(*v, file, settings);
  read_record(keys["record"].value_or(Setting::parse("", file)), flags, settings);
  if (const auto v = keys["listen"]) {
    settings.listen = v->checked([&] { return parse_listen_address(v->text()); });
  }
  if (const auto v = keys["token_file"]) settings.token = read_token(*v);
  if (const auto v = keys["allowed_hosts"]) settings.allowed_hosts = read_hosts(*v);
  if (const auto v = keys["state_folder"]) settings.state_folder = v->path();
  if (const auto v = keys["log_level"]) {
    settings.log_level = v->enumerator<LogLevel>({"debug", "info", "warning", "error", "off"});
  }

  if (!file.empty()) settings.documents.push_back({"settings.yaml", "application/yaml", yaml});
  std::string lines;
  for (const auto& [name, text] : flags) lines += "--" + name + '=' + text + '\n';
  settings.documents.push_back({"flags.txt", "text/plain", lines});
  complete_poses(settings, *keys["cameras"]);
  return settings;
}

void check_detector_options(DetectorOptions options) {
  options.backend = Backend::kCpu;
  const Detector detector(options);
}

}  // namespace tagd
