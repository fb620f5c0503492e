#include "service/settings/saved_changes.h"

#include <algorithm>
#include <charconv>

#include "base/input_file.h"
#include "base/replace_file.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

constexpr const char* kChangesVersion = "1";

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
    paths.push_back(entry->path());
  return paths;
}

Revision read_revision(const fs::path& path) {
  const Tree saved = parse_tree(InputFile(path).peek(0, kMaxTreeBytes + 1));
  if (text_at(saved, "version") != kChangesVersion)
    throw InputError("it is for another version of tagd");
  if (!value_at(saved, "changes").is_object()) throw InputError("it holds no changes");
  return {saved["changes"], as_settings(value_at(saved, "file")), text_at(saved, "summary")};
}

}  // namespace

SavedChanges::SavedChanges(fs::path folder) : folder_(std::move(folder)) {
  for (const fs::path& path : entries_of(folder_)) {
    const std::string name = path.filename();
    std::uint32_t number = 0;
    std::from_chars(name.data(), name.data() + std::min<std::size_t>(name.size(), 9), number);
    if (path == path_of(static_cast<int>(number))) numbers_.push_back(static_cast<int>(number));
  }
  std::ranges::sort(numbers_, std::greater());
  for (const int number : numbers_) {
    try {
      latest_ = read_revision(path_of(number));
      latest_number_ = number;
      break;
    } catch (const InputError& error) {
      warnings_.push_back("a change from the set-up page is ignored: " + path_of(number).string() +
                          ": " + error.what());
    }
  }
}

std::optional<Tree> SavedChanges::changes_before() const {
  if (!latest_) return std::nullopt;
  for (const int number : numbers_) {
    try {
      if (number < latest_number_) return read_revision(path_of(number)).changes;
    } catch (const InputError&) {
      // The next start would pass over it too.
    }
  }
  const bool is_first = numbers_.back() == 1;
  return is_first ? std::optional(Tree::object()) : std::nullopt;
}

void SavedChanges::add(const Revision& revision) const {
  const Tree saved = {{"version", kChangesVersion},
                      {"summary", revision.summary},
                      {"changes", revision.changes},
                      {"file", revision.file}};
  fs::create_directories(folder_);
  replace_file(path_of(numbers_.empty() ? 1 : numbers_.front() + 1), saved.dump(2) + '\n');
}

void SavedChanges::undo() const {
  for (const int number : numbers_) {
    if (number >= latest_number_) fs::remove(path_of(number));
  }
  sync_folder(folder_);
}

void SavedChanges::prune() const {
  std::string kept;
  std::error_code ignored;
  for (std::size_t i = 0; i < numbers_.size(); ++i) {
    if (i >= kMaxRevisions) {
      fs::remove(path_of(numbers_[i]), ignored);
      continue;
    }
    try {
      kept += InputFile(path_of(numbers_[i])).peek(0, kMaxTreeBytes);
    } catch (const InputError&) {
      return;  // It may name any of them.
    }
  }
  for (const fs::path& folder : entries_of(files_folder())) {
    if (kept.find(folder.filename().string()) == std::string::npos) fs::remove_all(folder, ignored);
  }
}

fs::path SavedChanges::path_of(int number) const {
  return folder_ / (std::to_string(number) + ".json");
}

}  // namespace tagd
