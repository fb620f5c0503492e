#include "pipeline/source.h"

#include <algorithm>
#include <map>

#include "formats/file_format.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

/// What cannot be examined counts as a file, and opening it then tells the cause.
bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

/// Its numbers are padded to one length, so that frame2 comes before frame10.
std::pair<std::string, std::string> sorting_key(const fs::path& file) {
  constexpr std::size_t kDigits = 24;
  const std::string name = file.filename();
  std::string padded;
  for (std::size_t at = 0, end = 0; at < name.size(); at = std::max(end, at + 1)) {
    end = std::min(name.find_first_not_of("0123456789", at), name.size());
    if (end > at) padded.append(kDigits - std::min(end - at, kDigits), '0');
    padded.append(name, at, std::max<std::size_t>(end - at, 1));
  }
  return {padded, name};
}

const SourceKind* first_to_claim(const std::string& place, bool is_file) {
  for (const SourceKind& kind : source_kinds()) {
    if (kind.reads_files() == is_file && kind.claims(place)) return &kind;
  }
  return nullptr;
}

}  // namespace

const SourceKind* kind_of_name(const std::string& source) { return first_to_claim(source, false); }

const SourceKind& kind_of_path(const fs::path& path) try {
  return *first_to_claim(media_files_at(path).front(), true);
} catch (const InputError&) {
  return *first_to_claim(path, true);
}

std::vector<fs::path> media_files_at(const fs::path& path) try {
  if (!is_folder(path)) return {path};
  std::map<std::pair<std::string, std::string>, fs::path> sorted;
  for (const fs::path& entry : fs::directory_iterator(path)) {
    const bool is_hidden = entry.filename().string().starts_with('.');
    // ROS leaves a bag unpacked beside itself after playing it.
    const bool is_twin = entry.extension() == ".zstd" && exists(path / entry.stem());
    if (!is_hidden && !is_twin && has_media_extension(entry) && !is_folder(entry))
      sorted.emplace(sorting_key(entry), entry);
  }
  if (sorted.empty()) throw InputError(path.string() + ": the folder has no images or videos");
  std::vector<fs::path> files;
  for (auto& [key, file] : sorted) files.push_back(std::move(file));
  return files;
} catch (const fs::filesystem_error& error) {
  throw InputError(path.string() + ": " + error.code().message());
}

}  // namespace tagd
