#pragma once

#include <functional>

#include "pipeline/settings.h"
#include "service/settings/saved_changes.h"

namespace tagd {

/// The disk did not take a change, so the old settings are in force again.
class SavingError : public Error {
 public:
  using Error::Error;
};

/// The settings that a daemon was started with, as they are on the disk now. It is made for one
/// request. A change is checked, then put into force, and only then saved: settings that cannot
/// start never reach the disk. Each member throws Error, and then leaves all as it was.
class EditableSettings {
 public:
  /// Throws Error to refuse them.
  using PutIntoForce = std::function<void(Settings)>;

  explicit EditableSettings(const Settings& running);

  /// With the page's changes, and without logins.
  [[nodiscard]] const Tree& tree() const { return tree_; }
  [[nodiscard]] const Tree& in_file() const { return shown_file_; }
  [[nodiscard]] const SettingsText& text() const { return text_; }

  /// The same, with the files that they name.
  [[nodiscard]] Tree portable_tree() const;

  /// Changes whenever the settings do, so that one browser cannot overwrite what another has set.
  [[nodiscard]] std::string revision() const;

  /// Of the change that an undo would take back.
  [[nodiscard]] std::optional<std::string> last_summary() const;

  /// Returns notes of what stays as the file has it.
  std::vector<std::string> replace(const Tree& asked, const std::string& summary,
                                   const PutIntoForce& put_into_force) const;
  void undo(const PutIntoForce& put_into_force) const;

 private:
  [[nodiscard]] Settings load(const Tree& changes) const;
  void commit(const Tree& changes, const PutIntoForce& put_into_force,
              const std::function<void()>& save) const;

  const Flags flags_;
  const std::filesystem::path state_folder_;
  const SettingsText text_;
  const SettingsText file_text_;
  const Tree file_;
  const Tree shown_file_;
  const Tree tree_;
  const SavedChanges saved_;
};

}  // namespace tagd
