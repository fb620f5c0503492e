#include "service/setup/survey_files.h"

#include <algorithm>
#include <array>

#include "base/replace_file.h"
#include "service/setup/named_files.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

constexpr std::array kSurveyedKeys = {"cameras", "poses"};

Tree portable_tree_of(const fs::path& file) {
  return with_files_carried(tree_of_yaml(read_settings_file(file)), file.parent_path());
}

}  // namespace

void prepare_survey(const EditableSettings& settings, const SurveyPaths& paths) {
  const Tree tree = settings.portable_tree();
  remove_all(paths.out);
  remove_all(paths.input);
  create_directories(paths.input);
  replace_file(paths.settings, yaml_of(with_files_stored(tree, paths.input)));
}

bool survey_fits(const EditableSettings& settings, const SurveyPaths& paths) {
  const Tree now = settings.portable_tree();
  const Tree then = portable_tree_of(paths.settings);
  return std::ranges::all_of(kSurveyedKeys,
                             [&](auto key) { return value_at(now, key) == value_at(then, key); });
}

Tree with_survey(const EditableSettings& settings, const SurveyPaths& paths, bool keeps_layout) {
  if (!exists(paths.report)) throw InputError("there is no survey to apply");
  if (!survey_fits(settings, paths))
    throw InputError("the cameras or the field have changed since this survey; run it again");
  const Tree found = portable_tree_of(paths.out / paths.settings.filename());
  Tree tree = settings.tree();
  for (const char* key : kSurveyedKeys) tree[key] = value_at(found, key);
  if (!keeps_layout) return tree;
  for (const char* key : {"layout", "field_size", "tag_size"}) {
    tree["poses"][key] = value_at(value_at(settings.tree(), "poses"), key);
  }
  return tree;
}

}  // namespace tagd
