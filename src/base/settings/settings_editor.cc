#include "base/settings/settings_editor.h"

#include <yaml-cpp/yaml.h>

#include "base/document/json_writer.h"

namespace tagd {
namespace {

constexpr int kMaxDepth = 8;

/// The limits are for aliases, which may repeat or contain themselves.
void add_node(JsonWriter& json, const YAML::Node& node, int depth) {
  if (depth > kMaxDepth || json.size_bytes() > 4 * kMaxSettingsBytes)
    throw InputError("the settings are too large, or nested too deeply");
  if (node.IsMap()) {
    json.open('{');
    for (const auto& entry : node)
      add_node(json.escaped_key(entry.first.Scalar()), entry.second, depth + 1);
    json.close('}');
  } else if (node.IsSequence()) {
    json.open('[');
    for (const YAML::Node& item : node) add_node(json, item, depth + 1);
    json.close(']');
  } else {
    node.IsScalar() ? json.text(node.Scalar()) : json.null();
  }
}

void use_block_style(YAML::Node node) {
  if (node.size() > 0) node.SetStyle(YAML::EmitterStyle::Block);
  for (const auto& child : node) use_block_style(node.IsMap() ? child.second : YAML::Node(child));
}

}  // namespace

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

std::string settings_as_json(const std::string& yaml) try {
  JsonWriter json;
  add_node(json, YAML::Load(yaml), 0);
  return json.take();
} catch (const YAML::Exception& error) {
  throw InputError("not valid YAML: " + error.msg);
}

std::string settings_as_yaml(const std::string& json) try {
  const YAML::Node root = YAML::Load(json);
  use_block_style(root);
  return YAML::Dump(root) + '\n';
} catch (const YAML::Exception& error) {
  throw InputError("it cannot be written as YAML: " + error.msg);
}

}  // namespace tagd
