#include "pipeline/playlist.h"

#include "base/input_pipe.h"
#include "pipeline/settings/camera_table.h"

namespace tagd {

Playlist::Playlist(CameraSettings camera, PixelPool& pool)
    : camera_(std::move(camera)), pool_(pool), is_last_lap_(!camera_.values[kReplay.loop]) {
  start_lap();
  if (waiting_.size() == 1) open_next();
}

std::optional<Frame> Playlist::next() try {
  while (file_ || !waiting_.empty()) {
    if (!file_) {
      open_next();
    } else if (std::optional<Frame> frame = next_of_file()) {
      // A loop must not go on for ever over a damaged JPEG.
      if (!is_last_lap_ && is_first_lap_) frame->on_host(pool_);
      has_frames_ = true;
      return frame;
    }
    if (!file_ && waiting_.empty() && has_frames_ && !is_last_lap_) {
      is_first_lap_ = false;
      start_lap();
    }
  }
  if (has_frames_ || missing_topic_.empty()) return std::nullopt;
  throw InputError(std::exchange(missing_topic_, {}));
} catch (const InputError&) {
  is_last_lap_ = true;
  throw;
}

double Playlist::progress() const {
  return share_before_file_ + current_.share * (file_ ? file_->progress() : 1);
}

void Playlist::start_lap() {
  runs_.end_run();
  has_frames_ = false;
  share_before_file_ = current_.share = 0;
  for (const std::filesystem::path& path : camera_.files) {
    waiting_.push_back({path, 1 / static_cast<double>(camera_.files.size())});
  }
}

/// Opens a file, or puts a folder's files in its place.
void Playlist::open_next() {
  share_before_file_ += std::exchange(current_, waiting_.front()).share;
  waiting_.pop_front();
  const std::vector<std::filesystem::path> files = media_files_at(current_.path);
  if (files.front() != current_.path) {
    const double share = std::exchange(current_.share, 0) / static_cast<double>(files.size());
    for (auto file = files.rbegin(); file != files.rend(); ++file)
      waiting_.push_front({*file, share});
    return;
  }
  frames_of_file_ = 0;
  runs_.start_file();
  try {
    const std::filesystem::path place = current_.path == "-" ? kStandardInput : current_.path;
    file_ = kind_of_path(place).open({camera_, place, pool_, &runs_});
  } catch (const InputError& error) {
    fail(error.what());
  } catch (const std::bad_alloc&) {
    fail("out of memory for reading it");
  }
}

std::optional<Frame> Playlist::next_of_file() try {
  std::optional<Frame> frame = file_->next();
  if (!frame) {
    file_.reset();
    return std::nullopt;
  }
  frame->origin = frame->file = current_.path;
  if (frame->topic.empty()) {
    if (frames_of_file_ == 0) runs_.end_run();
    // A video counts the frames that it has lost.
    frame->index = frames_of_file_ = std::max(frames_of_file_, frame->index);
    frame->run = runs_.count({}, frame->time, std::nullopt);
  }
  frame->index_in_file = frame->index;
  ++frames_of_file_;
  return frame;
} catch (const BadFrame& error) {
  ++frames_of_file_;
  throw InputError(current_.path.string() + ": " + error.what());
} catch (const MissingTopic& error) {
  if (missing_topic_.empty()) missing_topic_ = current_.path.string() + ": " + error.what();
  file_.reset();
  return std::nullopt;
} catch (const InputError& error) {
  fail(error.what() + (" at frame " + std::to_string(frames_of_file_)));
} catch (const std::bad_alloc&) {
  fail("out of memory at frame " + std::to_string(frames_of_file_));
}

void Playlist::fail(const std::string& cause) {
  file_.reset();
  throw InputError(current_.path.string() + ": " + cause);
}

}  // namespace tagd
