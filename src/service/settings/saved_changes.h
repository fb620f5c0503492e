#pragma once

#include <optional>

#include "service/settings/settings_tree.h"

namespace tagd {

/// All that the set-up page had changed at one time.
struct Revision {
  Tree changes;
  Tree file;            ///< What they were made to.
  std::string summary;  ///< Of the last step, such as "Add the camera front".
};

/// The revisions of one settings file, as they were on the disk when it was made. Each is a
/// numbered file that is written whole or not at all, and the highest holds. So neither a change
/// nor an undo can be left half done. What writes throws std::system_error.
class SavedChanges {
 public:
  static constexpr std::size_t kMaxRevisions = 30;

  /// A revision that cannot be read is passed over.
  explicit SavedChanges(std::filesystem::path folder);

  [[nodiscard]] const std::optional<Revision>& latest() const { return latest_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// The changes that an undo would leave. Nothing if there is none to undo.
  [[nodiscard]] std::optional<Tree> changes_before() const;

  void add(const Revision& revision) const;
  void undo() const;

  /// Where the calibrations and layouts that revisions name are kept, each in a folder of its own.
  [[nodiscard]] std::filesystem::path files_folder() const { return folder_ / "files"; }

  /// Deletes the oldest revisions, and the files that no other names.
  void prune() const;

 private:
  [[nodiscard]] std::filesystem::path path_of(int number) const;

  std::filesystem::path folder_;
  std::vector<int> numbers_;  ///< The highest first.
  int latest_number_ = 0;
  std::optional<Revision> latest_;
  std::vector<std::string> warnings_;
};

}  // namespace tagd
