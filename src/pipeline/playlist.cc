#include "pipeline/playlist.h"

#include <algorithm>
#include <utility>

#include "formats/file_format.h"
#include "sources/files/file_source.h"
#include "tagd/error.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

/// What cannot be examined counts as a file, and opening it then tells the cause.
bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

std::vector<fs::path> list_media(const fs::path& folder) {
  std::vector<fs::path> files;
  try {
    for (const fs::path& path : fs::directory_iterator(folder)) {
      const bool is_hidden = path.filename().string().starts_with('.');
      if (!is_hidden && has_media_extension(path) && !is_folder(path)) files.push_back(path);
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(folder.string() + ": " + error.code().message());
  }
  if (files.empty()) throw InputError(folder.string() + ": the folder has no images or videos");
  std::ranges::sort(files);
  return files;
}

class Playlist : public FrameSource {
 public:
  Playlist(std::vector<fs::path> paths, FramePool& pool, const std::string& topic)
      : paths_(std::move(paths)), pool_(pool), topic_(topic) {}

  std::optional<Frame> next() override {
    while (true) {
      if (current_) {
        if (std::optional<Frame> frame = current_->next()) return frame;
        current_.reset();
      }
      if (opened_ == paths_.size()) return std::nullopt;
      current_ = open_path(paths_[opened_++], pool_, topic_);
    }
  }

  [[nodiscard]] double progress() const override {
    if (paths_.empty()) return 1;
    const double unread = current_ ? 1 - current_->progress() : 0;
    return (static_cast<double>(opened_) - unread) / static_cast<double>(paths_.size());
  }

 private:
  std::vector<fs::path> paths_;
  FramePool& pool_;
  std::string topic_;
  std::size_t opened_ = 0;
  std::unique_ptr<FrameSource> current_;
};

}  // namespace

std::unique_ptr<FrameSource> open_path(const fs::path& path, FramePool& pool,
                                       const std::string& topic) {
  return is_folder(path) ? open_paths(list_media(path), pool, topic) : open_file(path, pool, topic);
}

std::unique_ptr<FrameSource> open_paths(std::vector<fs::path> paths, FramePool& pool,
                                        const std::string& topic) {
  return std::make_unique<Playlist>(std::move(paths), pool, topic);
}

}  // namespace tagd
