#include "sources/recording/recorded_offsets.h"

#include <sstream>

#include "base/clock.h"
#include "base/document/json_writer.h"
#include "pipeline/settings/camera_table.h"

namespace tagd {
namespace {

std::string_view text_of(const McapMap& attachments, const char* name) {
  const auto found = attachments.find(name);
  return found == attachments.end() ? std::string_view() : found->second;
}

double offset_ms(const RawValue& value) {
  const Setting<double>& row = kCamera.time_offset_ms;
  return value.is_nothing() ? 0 : double{row.in(row.parse(value))};
}

}  // namespace

std::chrono::nanoseconds RecordedOffsets::of(const std::string& image_topic,
                                             const McapMap& attachments) {
  const std::string_view settings = text_of(attachments, "settings.yaml");
  const std::string_view flags = text_of(attachments, "flags.txt");
  if (settings != settings_ || flags != flags_) {
    settings_ = settings;
    flags_ = flags;
    read();
  }
  const std::string path = image_topic.substr(0, image_topic.rfind("/image"));
  for (const auto& [camera, offset_ms] : offsets_ms_) {
    if (camera.empty() || path == '/' + camera) return from_ms(offset_ms);
  }
  return {};
}

void RecordedOffsets::read() try {
  offsets_ms_.clear();
  const std::string flag = "--" + std::string(kCamera.time_offset_ms.flag) + '=';
  std::istringstream lines(flags_);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(flag))
      offsets_ms_[""] = offset_ms({Origin::kFlag, "", line.substr(flag.size())});
  }
  if (settings_.empty() || !offsets_ms_.empty()) return;

  const std::vector<RawValue> cameras = RawValue::of_yaml(settings_, {})[kCamera.section].items();
  for (const RawValue& camera : cameras) {
    const RawValue name = camera[kCamera.name.key];
    // A flag may have renamed an only camera.
    const std::string key =
        cameras.size() == 1 ? "" : (name.is_nothing() ? camera[kCamera.source.key] : name).text();
    offsets_ms_[as_utf8(key)] = offset_ms(camera[kCamera.time_offset_ms.key]);
  }
} catch (const SettingsError&) {
  // The daemon ran with them, so only damage can cause this. The stamps then stay as they are.
}

}  // namespace tagd
