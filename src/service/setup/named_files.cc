#include "service/setup/named_files.h"

#include <algorithm>
#include <cctype>

#include "base/document/json_writer.h"
#include "base/replace_file.h"
#include "formats/layout/frc_fields.h"
#include "tagd/calibration.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxNameBytes = 64;

Tree* find(Tree& map, const char* key) {
  return value_at(map, key).is_null() ? nullptr : &map[key];
}

void add_families(Tree& owner, std::vector<Tree*>& places) {
  if (value_at(value_at(owner, "detector"), "family").is_null()) return;
  const auto is_file = [](const Tree& item) {
    return !item.is_string() || item.get<std::string>().find_first_of("./") != std::string::npos;
  };
  Tree& families = owner["detector"]["family"];
  if (!is_file(families)) return;
  if (families.is_string()) {
    const RawValue list(Origin::kImplied, "family", families.get<std::string>());
    families = Tree::array();
    for (const RawValue& item : list.items()) families.push_back(item.text());
  }
  if (!families.is_array()) families = Tree::array({families});
  for (Tree& item : families) {
    if (is_file(item)) places.push_back(&item);
  }
}

/// Each holds a path or a carried file, unless the settings are wrong.
std::vector<Tree*> places_of_files(Tree& settings) {
  std::vector<Tree*> places;
  for (Tree& camera : settings["cameras"]) {
    places.push_back(find(camera, "calibration"));
    add_families(camera, places);
  }
  add_families(settings, places);
  if (Tree* poses = find(settings, "poses")) {
    if (!frc_fields().contains(text_at(*poses, "layout"))) places.push_back(find(*poses, "layout"));
    if (Tree* bundles = find(*poses, "bundles")) {
      for (Tree& bundle : *bundles) places.push_back(&bundle);
    }
  }
  std::erase(places, nullptr);
  return places;
}

Tree carried(const fs::path& name, const std::string& contents) {
  if (as_utf8(contents) != contents)
    throw InputError(name.string() + " is not UTF-8; save it as that");
  return {{"name", as_utf8(name.filename().string())}, {"contents", contents}};
}

std::string plain_name(std::string name) {
  name.erase(0, name.size() - std::min(name.size(), kMaxNameBytes));
  const auto is_odd = [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; };
  std::ranges::replace_if(name, is_odd, '_');
  return name.empty() || name.starts_with('.') ? "file" + name : name;
}

}  // namespace

std::vector<std::string> paths_in(Tree settings) {
  std::vector<std::string> paths;
  for (const Tree* place : places_of_files(settings)) {
    if (place->is_string()) paths.push_back(place->get<std::string>());
  }
  return paths;
}

Tree with_files_carried(Tree settings, const fs::path& folder) {
  // Only the lens, since PhotonVision's files hold megabytes of pictures.
  for (Tree& camera : settings["cameras"]) {
    fs::path path = text_at(camera, "calibration");
    if (path.empty()) continue;
    const Lens lens = read_calibration(folder / path, text_at(camera, "calibration_camera")).lens;
    camera["calibration"] = carried(path.replace_extension(".yaml"), to_yaml(lens));
    camera.erase("calibration_camera");
  }
  for (Tree* place : places_of_files(settings)) {
    if (!place->is_string()) continue;
    const fs::path path = folder / place->get<std::string>();
    *place = carried(path, read_settings_file(path));
  }
  return settings;
}

Tree with_files_stored(Tree settings, const fs::path& folder) {
  for (Tree* place : places_of_files(settings)) {
    if (!place->is_object()) continue;
    const std::string name = plain_name(text_at(*place, "name"));
    const std::string contents = text_at(*place, "contents");
    if (contents.empty() || contents.size() > kMaxSettingsBytes) {
      throw InputError(name + " must have contents of at most " +
                       std::to_string(kMaxSettingsBytes >> 10) + " KiB");
    }
    const fs::path own_folder = folder / std::to_string(std::hash<std::string>()(contents));
    create_directories(own_folder);
    replace_file(own_folder / name, contents);
    sync_folder(folder);
    *place = (own_folder / name).string();
  }
  return settings;
}

}  // namespace tagd
