#include "service/settings/overrides.h"

#include <algorithm>

#include "base/document/json_writer.h"
#include "base/json_message.h"
#include "outputs/recording/record_table.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/source.h"
#include "service/settings/all_rows.h"

namespace tagd {
namespace {

using Json = nlohmann::json;

constexpr int kVersion = 1;

/// Null if there is no such setting that can be overridden.
const SettingRow* find_row(const Rows& rows, std::string_view section, std::string_view key) {
  const auto found = std::ranges::find_if(rows, [&](const SettingRow* row) {
    return row->section == section && row->key == key && !row->override_range.empty();
  });
  return found == rows.end() ? nullptr : *found;
}

bool has_overrides(std::string_view section) {
  return std::ranges::any_of(all_rows(), [&](const SettingRow* row) {
    return row->section == section && !row->override_range.empty();
  });
}

RawValue raw(const std::string& key, const std::string& json) {
  return {Origin::kOverride, key, json};
}

const Json::object_t& members_of(const Json& value, const std::string& name) {
  if (!value.is_object()) throw InputError(name + " must be a JSON object");
  return value.get_ref<const Json::object_t&>();
}

[[noreturn]] void refuse_key(const std::string& key) {
  std::string known;
  for (const SettingRow* row : all_rows()) {
    if (row->override_range.empty()) continue;
    known.append(known.empty() ? "" : ", ").append(row->section).append(".").append(row->key);
  }
  throw InputError(known + " can be overridden, but not " + key);
}

void patch_keys(OverriddenKeys& keys, std::string_view section, const Json::object_t& patch) {
  for (const auto& [key, value] : patch) {
    const SettingRow* row = find_row(all_rows(), section, key);
    if (row == nullptr) refuse_key(key);
    keys.erase(key);
    if (!value.is_null()) std::ignore = row->parse(raw(key, keys[key] = value.dump()));
  }
}

Overrides without_empty_maps(Overrides overrides) {
  const auto is_empty = [](const auto& entry) { return entry.second.empty(); };
  std::erase_if(overrides.cameras, is_empty);
  std::erase_if(overrides.sections, is_empty);
  return overrides;
}

void add_maps(JsonWriter& json, const std::map<std::string, OverriddenKeys>& maps) {
  for (const auto& [name, keys] : maps) {
    json.escaped_key(name).open('{');
    for (const auto& [key, value] : keys) json.key(key).raw(value);
    json.close('}');
  }
}

/// Keys that these rows lack do nothing.
void lay_over(SettingValues& values, const Rows& rows, std::string_view section,
              const OverriddenKeys& keys) {
  for (const auto& [key, json] : keys) {
    if (const SettingRow* row = find_row(rows, section, key)) values.read(*row, raw(key, json));
  }
}

}  // namespace

Overrides patched(Overrides overrides, std::string_view json) {
  const Json patch = parse_json_message(json);
  // Before the other keys, which a newer file may spell in other ways.
  if (patch.contains("version") && patch["version"] != kVersion) {
    throw InputError("its version is not " + std::to_string(kVersion) +
                     ", the one that tagd reads");
  }
  for (const auto& [section, value] : members_of(patch, "it")) {
    if (section == kCamera.section) {
      for (const auto& [name, camera] : members_of(value, section)) {
        patch_keys(overrides.cameras[name], section, members_of(camera, "a camera"));
      }
    } else if (section != "version") {
      if (!value.is_object() || !has_overrides(section)) refuse_key(section);
      patch_keys(overrides.sections[section], section, members_of(value, section));
    }
  }
  return without_empty_maps(std::move(overrides));
}

std::string to_json(const Overrides& overrides) {
  JsonWriter json;
  json.open('{');
  if (!overrides.cameras.empty()) {
    add_maps(json.key(kCamera.section).open('{'), overrides.cameras);
    json.close('}');
  }
  add_maps(json, overrides.sections);
  return json.key("version").integer(kVersion).close('}').take();
}

Overrides still_in_force(Overrides overrides, const Settings& settings) {
  for (const SettingRow* row : all_rows()) {
    if (!settings.flags.contains(row->flag)) continue;
    overrides.sections.erase(std::string(row->section));
    for (const CameraSettings& camera : settings.cameras) {
      overrides.cameras[as_utf8(camera.name)].erase(std::string(row->key));
    }
  }
  // They were meant for the robot. A replay that recorded itself could push real recordings out.
  const auto plays_files = [](const CameraSettings& camera) { return !camera.files.empty(); };
  if (!settings.cameras.empty() && std::ranges::all_of(settings.cameras, plays_files))
    overrides.sections.clear();
  return without_empty_maps(std::move(overrides));
}

Overrides without_undone(Overrides overrides, const Settings& settings) {
  const SettingValues values = overridden(settings, overrides).values;
  for (const SettingRow* row : overridden_daemon_rows(overrides)) {
    if (!row->is_switch || values.differs(settings.values, *row)) continue;
    overrides.sections[std::string(row->section)].erase(std::string(row->key));
  }
  return without_empty_maps(std::move(overrides));
}

void check_overrides(const Overrides& overrides, const Settings& settings) {
  for (const auto& named : overrides.cameras) {
    for (const auto& keyed : named.second) {
      const auto takes_it = [&](const CameraSettings& camera) {
        return as_utf8(camera.name) == named.first &&
               find_row(camera.kind->rows, kCamera.section, keyed.first);
      };
      if (std::ranges::any_of(settings.cameras, takes_it)) continue;
      throw InputError("'" + named.first + "' is not a camera whose " + keyed.first +
                       " can be set");
    }
  }
  const SettingValues values = overridden(settings, overrides).values;
  if (values[kRecord.enabled] && values[kRecord.folder].empty()) {
    throw InputError("there is nowhere to record; give record a folder in the settings");
  }
}

Rows overridden_daemon_rows(const Overrides& overrides) {
  Rows rows;
  for (const auto& [section, keys] : overrides.sections) {
    for (const auto& [key, json] : keys) rows.push_back(find_row(all_rows(), section, key));
  }
  return rows;
}

Settings overridden(Settings settings, const Overrides& overrides) {
  if (overrides == Overrides()) return settings;
  settings.documents.push_back({"overrides.json", "application/json", to_json(overrides)});
  for (CameraSettings& camera : settings.cameras) {
    const auto own = overrides.cameras.find(as_utf8(camera.name));
    if (own != overrides.cameras.end())
      lay_over(camera.values, camera.kind->rows, kCamera.section, own->second);
  }
  for (const auto& [section, keys] : overrides.sections)
    lay_over(settings.values, daemon_rows(), section, keys);
  return settings;
}

}  // namespace tagd
