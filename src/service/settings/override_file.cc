#include "service/settings/override_file.h"

#include <cstdlib>
#include <system_error>

#include "base/input_file.h"
#include "base/replace_file.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

fs::path folder_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr && text[0] == '/' ? text : "";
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

OverrideFile read_override_file(const Settings& settings) {
  if (settings.state_folder.empty()) return {};
  OverrideFile file = {settings.state_folder / "overrides.json"};
  std::error_code ignored;
  if (!fs::exists(file.path, ignored)) return file;
  try {
    const std::string text = InputFile(file.path).peek(0, kMaxSettingsBytes);
    file.overrides = yield_to_flags(patched({}, text), settings);
  } catch (const InputError& error) {
    file.problem = "the overrides in " + file.path.string() + " are ignored: " + error.what();
    file.is_damaged = true;
  }
  return file;
}

OverrideFile saved(OverrideFile file) {
  const std::string consequence = "the overrides hold only until a restart or a reload: ";
  if (file.path.empty()) {
    file.problem = consequence + "there is no state_folder";
    return file;
  }
  try {
    fs::create_directories(file.path.parent_path());
    if (file.is_damaged && fs::exists(file.path))
      fs::rename(file.path, file.path.string() + ".bad");
    file.is_damaged = false;
    replace_file(file.path, to_json(file.overrides) + '\n');
    file.problem.clear();
  } catch (const std::system_error& error) {
    file.problem =
        consequence + "cannot write " + file.path.string() + ": " + error.code().message();
  }
  return file;
}

}  // namespace tagd
