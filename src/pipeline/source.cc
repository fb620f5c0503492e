#include "pipeline/source.h"

#include <algorithm>

#include "formats/file_format.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

/// What cannot be examined counts as a file, and opening it then tells the cause.
bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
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
  std::vector<fs::path> files;
  for (const fs::path& entry : fs::directory_iterator(path)) {
    const bool is_hidden = entry.filename().string().starts_with('.');
    if (!is_hidden && has_media_extension(entry) && !is_folder(entry)) files.push_back(entry);
  }
  if (files.empty()) throw InputError(path.string() + ": the folder has no images or videos");
  std::ranges::sort(files);
  return files;
} catch (const fs::filesystem_error& error) {
  throw InputError(path.string() + ": " + error.code().message());
}

}  // namespace tagd
