#include "service/setup/editable_settings.h"

#include "base/document/json_writer.h"
#include "base/log.h"
#include "pipeline/settings/service_table.h"
#include "service/settings/load_settings.h"
#include "service/setup/named_files.h"
#include "service/setup/permitted.h"

namespace tagd {
namespace {

constexpr std::size_t kMaxSummaryBytes = 200;

SettingsText editable_text(const Settings& running) {
  if (running.file.empty()) {
    throw Error(
        "tagd was started without a settings file, so there is nothing to change; write "
        "'cameras: []' into tagd.yaml, and start it with --config=tagd.yaml");
  }
  SettingsText text =
      text_in_force(running.file, running.flags, running.values[kService.state_folder]);
  if (text.changes_folder.empty())
    throw Error("there is nowhere to keep changes; name a state_folder in the settings file");
  return text;
}

SavingError saving_error(const SettingsText& text, const std::system_error& error) {
  return SavingError("nothing has changed, since tagd cannot write into " +
                     text.changes_folder.string() + ": " + error.code().message());
}

}  // namespace

EditableSettings::EditableSettings(const Settings& running)
    : flags_(running.flags),
      state_folder_(running.values[kService.state_folder]),
      text_(editable_text(running)),
      file_text_{text_.file, read_settings_file(text_.file), text_.changes_folder},
      file_(tree_of_yaml(file_text_.yaml)),
      shown_file_(without_logins(file_)),
      tree_(without_logins(tree_of_yaml(text_.yaml))),
      saved_(text_.changes_folder) {}

Tree EditableSettings::portable_tree() const {
  return with_files_carried(tree_, text_.file.parent_path());
}

std::string EditableSettings::revision() const {
  return std::to_string(std::hash<std::string>()(tree_.dump()));
}

std::optional<std::string> EditableSettings::last_summary() const {
  return saved_.changes_before() ? std::optional(saved_.latest()->summary) : std::nullopt;
}

std::vector<std::string> EditableSettings::replace(const Tree& asked, const std::string& summary,
                                                   const PutIntoForce& put_into_force) const try {
  saved_.prune();  // Also of the files that a refused change has left.
  const auto [settings, notes] = permitted(asked, tree_, shown_file_);
  const Revision revision = {
      changes_between(shown_file_, with_files_stored(settings, saved_.files_folder())), shown_file_,
      as_utf8(summary.substr(0, kMaxSummaryBytes))};
  const bool is_news = revision.changes != changes_between(shown_file_, tree_);
  if (is_news || !text_.warnings.empty())
    commit(revision.changes, put_into_force, [&] { saved_.add(revision); });
  return notes;
} catch (const std::system_error& error) {
  throw saving_error(text_, error);
}

void EditableSettings::undo(const PutIntoForce& put_into_force) const {
  const std::optional<Tree> changes = saved_.changes_before();
  if (!changes) throw InputError("there is no change to undo");
  commit(*changes, put_into_force, [&] { saved_.undo(); });
}

Settings EditableSettings::load(const Tree& changes) const try {
  const SettingsText text = with_changes(file_text_, file_, changes);
  if (text.yaml.size() > kMaxSettingsBytes) throw InputError("the settings are too large");
  return load_settings_text(text, flags_, state_folder_);
} catch (const SettingsError& error) {
  throw InputError(without_place(error.what(), text_.file));
}

void EditableSettings::commit(const Tree& changes, const PutIntoForce& put_into_force,
                              const std::function<void()>& save) const {
  put_into_force(load(changes));
  try {
    save();
  } catch (const std::system_error& error) {
    put_into_force(load_settings_text(text_, flags_, state_folder_));
    throw saving_error(text_, error);
  }
  log_info("the set-up page has changed the settings; see " + text_.changes_folder.string());
}

}  // namespace tagd
