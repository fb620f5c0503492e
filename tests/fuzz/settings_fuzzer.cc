// Each input is tried as a settings file, as overrides, and as a backup from the set-up page.

#include "service/settings/load_settings.h"
#include "service/settings/overrides.h"
#include "service/settings/settings_tree.h"
#include "service/setup/permitted.h"
#include "service/setup/replies.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/support/files.h"

namespace tagd {
namespace {

void load(const std::string& yaml) {
  static TempFolder folder;
  static const std::string kFile = folder.write("tagd.yaml", "");
  // Settings name files, and these must stay inside the folder.
  if (yaml.find_first_of("/\\") != std::string::npos || yaml.find("..") != std::string::npos)
    return;
  accepts<SettingsError>([&] { load_settings_text({kFile, yaml}, {}, {}); });
}

}  // namespace

void fuzz(std::string_view input) {
  const std::string text(input);
  load(text);
  accepts([&] { yaml_of(without_logins(tree_of_yaml(text))); });

  if (Overrides overrides; accepts<Error>([&] { overrides = patched({}, text); }))
    require(accepts<Error>([&] { patched({}, to_json(overrides)); }));

  static const std::string kYaml = "cameras: [{name: a, source: sim}]\nposes: {tag_size: 0.1}\n";
  static const Tree kInFile = tree_of_yaml(kYaml);
  accepts([&] { with_changes({"tagd.yaml", kYaml}, kInFile, parse_tree(text)); });
  accepts<Error>(
      [&] { load(yaml_of(permitted(settings_in_backup(text), kInFile, kInFile).settings)); });
}

}  // namespace tagd
