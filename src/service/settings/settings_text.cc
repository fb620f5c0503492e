#include "service/settings/settings_text.h"

#include <algorithm>
#include <cstdlib>

#include "pipeline/settings/service_table.h"
#include "service/settings/saved_changes.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

constexpr const char* kWithoutAFile = "{cameras: [{source: sim}], jsonl: '-'}";
constexpr const char* kServiceStateFolder = "/var/lib/tagd";  ///< As in tagd.service.

fs::path folder_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr && text[0] == '/' ? text : "";
}

/// Such as "etc-tagd-tagd.yaml".
std::string folder_name_for(const fs::path& file) {
  constexpr std::size_t kMaxBytes = 200;
  std::error_code ignored;
  const fs::path folder = fs::weakly_canonical(fs::absolute(file).parent_path(), ignored);
  std::string name = (folder / file.filename()).relative_path();
  std::ranges::replace(name, '/', '-');
  return name.substr(name.size() - std::min(name.size(), kMaxBytes));
}

fs::path changes_folder_of(const SettingsText& text, const Flags& flags, const fs::path& usual) {
  SettingValues values;
  const RawValue document = RawValue::of_yaml(text.yaml, text.file);
  if (const RawValue named = document[kService.state_folder.key]; !named.is_nothing())
    values.read(kService.state_folder, named);
  values.read_flags({&kService.state_folder}, flags);

  const fs::path below = fs::path("setup") / folder_name_for(text.file);
  std::error_code ignored;
  const bool is_the_services = fs::exists(kServiceStateFolder / below, ignored);
  const fs::path state =
      values.find(kService.state_folder).value_or(is_the_services ? kServiceStateFolder : usual);
  return state.empty() ? state : fs::absolute(state / below).lexically_normal();
}

/// Whoever edits the file expects the edit to count.
void warn_of_idle_edits(const Tree& file_then, const Tree& file_now, SettingsText& text) {
  for (const std::string& key : keys_that_differ(file_then, file_now)) {
    if (std::ranges::count(text.changed_keys, key) == 0) continue;
    text.warnings.push_back(key + " has been edited in " + text.file.string() +
                            ", but what was set on the set-up page still holds; to use the edit, "
                            "go back to the settings file there");
  }
}

}  // namespace

fs::path default_state_folder() {
  // systemd gives a list, with colons.
  const std::string of_unit = folder_in("STATE_DIRECTORY");
  if (!of_unit.empty()) return of_unit.substr(0, of_unit.find(':'));
  if (const fs::path state = folder_in("XDG_STATE_HOME"); !state.empty()) return state / "tagd";
  const fs::path home = folder_in("HOME");
  return home.empty() ? home : home / ".local/state/tagd";
}

std::string SettingsText::describe_changes() const {
  std::string keys;
  for (const std::string& key : changed_keys) keys.append(keys.empty() ? "" : ", ").append(key);
  return "the set-up page has changed " + keys + " of " + file.string() + "; see " +
         changes_folder.string();
}

SettingsText text_in_force(const fs::path& file, const Flags& flags,
                           const fs::path& usual_state_folder) try {
  if (file.empty()) return {file, kWithoutAFile};
  SettingsText text = {file, read_settings_file(file)};
  text.changes_folder = changes_folder_of(text, flags, usual_state_folder);
  const SavedChanges saved(text.changes_folder);
  text.warnings = saved.warnings();
  if (!saved.latest()) return text;

  const Tree in_file = tree_of_yaml(text.yaml);
  text = with_changes(std::move(text), in_file, saved.latest()->changes);
  warn_of_idle_edits(saved.latest()->file, without_logins(in_file), text);
  return text;
} catch (const InputError& error) {
  throw SettingsError(error.what());
}

std::string without_place(const std::string& message, const fs::path& file) {
  if (!message.starts_with(file.string() + ':')) return message;
  return message.substr(std::min(message.find(": ", file.string().size()), message.size() - 2) + 2);
}

}  // namespace tagd
