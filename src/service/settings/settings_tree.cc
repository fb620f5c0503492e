#include "service/settings/settings_tree.h"

#include <algorithm>
#include <functional>

#include "base/secrets.h"
#include "base/settings/settings_editor.h"

namespace tagd {
namespace {

void restore_logins(Tree& settings, const Tree& in_file) {
  std::vector<std::string> unused;
  for (const Tree& camera : in_file["cameras"]) unused.push_back(text_at(camera, "source"));
  for (Tree& camera : settings["cameras"]) {
    const auto source = std::ranges::find(unused, text_at(camera, "source"), without_secrets);
    if (source == unused.end()) continue;
    camera["source"] = *source;
    unused.erase(source);
  }
}

}  // namespace

Tree parse_tree(std::string_view json) try {
  if (json.size() > kMaxTreeBytes)
    throw InputError("it is larger than " + std::to_string(kMaxTreeBytes >> 20) + " MiB");
  int values = 0;
  const auto admit = [&](int depth, Tree::parse_event_t, Tree& value) {
    if (depth > kMaxJsonMessageDepth || ++values > 2 * kMaxTreeValues)
      throw InputError("it has too many values, or is nested too deeply");
    if (value.is_number() || value.is_boolean()) value = value.dump();
    return true;
  };
  Tree tree = Tree::parse(json, admit);
  if (!tree.is_object()) throw InputError("it is not a JSON object");
  return tree;
} catch (const Tree::parse_error& error) {
  const std::string_view before = json.substr(0, error.byte);
  throw InputError("it is not valid JSON, or is cut short, in line " +
                   std::to_string(std::ranges::count(before, '\n') + 1));
} catch (const Tree::out_of_range&) {
  throw InputError("it has a number that is too large");
}

Tree as_settings(Tree tree) {
  if (!tree.is_object()) throw InputError("it holds no settings");
  Tree& cameras = tree["cameras"];
  if (cameras.is_object()) cameras = Tree::array({cameras});
  if (cameras.is_null()) cameras = Tree::array();
  if (!cameras.is_array() ||
      !std::all_of(cameras.begin(), cameras.end(), std::mem_fn(&Tree::is_object)))
    throw InputError("cameras must be a list of cameras");
  return tree;
}

Tree tree_of_yaml(const std::string& yaml) {
  const std::string json = settings_as_json(yaml);
  return as_settings(json == "null" ? Tree::object() : parse_tree(json));
}

std::string yaml_of(const Tree& settings) { return settings_as_yaml(settings.dump()); }

const Tree& value_at(const Tree& map, std::string_view key) {
  static const Tree kNull;
  const auto found = map.find(std::string(key));
  return found == map.end() ? kNull : *found;
}

std::string text_at(const Tree& map, std::string_view key) {
  const Tree& value = value_at(map, key);
  return value.is_string() ? value.get<std::string>() : "";
}

Tree without_logins(Tree settings) {
  for (Tree& camera : settings["cameras"]) {
    if (value_at(camera, "source").is_string())
      camera["source"] = without_secrets(text_at(camera, "source"));
  }
  return settings;
}

Tree changes_between(const Tree& from, const Tree& to) {
  Tree changes = Tree::object();
  for (const auto& [key, value] : from.items()) {
    if (!value.is_null() && !to.contains(key)) changes[key] = nullptr;
  }
  for (const auto& [key, value] : to.items()) {
    const Tree& before = value_at(from, key);
    if (!value.is_object()) {
      if (value != before) changes[key] = value;
      continue;
    }
    const Tree inner = changes_between(before.is_object() ? before : Tree::object(), value);
    if (!inner.empty()) changes[key] = inner;
  }
  return changes;
}

std::vector<std::string> keys_that_differ(const Tree& one, const Tree& other) {
  std::vector<std::string> keys;
  const Tree changes = changes_between(one, other);
  for (const auto& [section, change] : changes.items()) {
    const Tree& inner = change.is_null() ? value_at(one, section) : change;
    if (!inner.is_object()) {
      keys.push_back(section);
      continue;
    }
    for (const auto& entry : inner.items()) keys.push_back(section + '.' + entry.key());
  }
  return keys;
}

SettingsText with_changes(SettingsText text, const Tree& in_file, const Tree& changes) {
  Tree settings = without_logins(in_file);
  settings.merge_patch(changes);
  settings = as_settings(std::move(settings));
  restore_logins(settings, in_file);
  text.changed_keys = keys_that_differ(in_file, settings);
  if (!text.changed_keys.empty()) text.yaml = yaml_of(settings);
  return text;
}

}  // namespace tagd
