#pragma once

#include <deque>

#include "pipeline/source.h"

namespace tagd {

/// A camera's files and folders one after another, each through the kind of source that claims it.
/// Every error starts with the path, and the next call goes on with whatever follows.
class Playlist : public Source {
 public:
  /// If there is only one file or folder, it opens that at once, and so may throw InputError.
  Playlist(CameraSettings camera, PixelPool& pool);

  std::optional<Frame> next() override;
  [[nodiscard]] double progress() const override;

 private:
  struct Entry {
    std::filesystem::path path;
    double share;  ///< Of the progress.
  };

  void start_lap();
  void open_next();
  std::optional<Frame> next_of_file();
  [[noreturn]] void fail(const std::string& cause);

  const CameraSettings camera_;
  PixelPool& pool_;
  RunCounter runs_;
  std::deque<Entry> waiting_;
  Entry current_ = {};
  std::unique_ptr<Source> file_;
  std::int64_t frames_of_file_ = 0;
  double share_before_file_ = 0;

  bool has_frames_ = false;
  bool is_first_lap_ = true;
  bool is_last_lap_;  ///< A lap with an error is.
  std::string missing_topic_;
};

}  // namespace tagd
