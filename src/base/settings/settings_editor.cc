#include "base/settings/settings_editor.h"

#include <yaml-cpp/yaml.h>

namespace tagd {

SettingsEditor::SettingsEditor(const std::string& yaml)
    : root_(std::make_shared<YAML::Node>(YAML::Load(yaml))) {}

void SettingsEditor::set(const SettingRow& row, const std::string& value,
                         std::optional<std::size_t> item) {
  YAML::Node section = row.section.empty() ? *root_ : (*root_)[std::string(row.section)];
  YAML::Node map = item ? section[*item] : section;
  // Assigning alone would also change every alias of the old value.
  if (map.IsMap()) map.remove(std::string(row.key));
  if (value.empty()) return;
  map[std::string(row.key)] = YAML::Load(value);
  map.SetStyle(YAML::EmitterStyle::Block);
}

std::string SettingsEditor::text() const { return YAML::Dump(*root_) + '\n'; }

}  // namespace tagd
