#pragma once

#include <filesystem>
#include <utility>

#include "formats/camera_image.h"
#include "formats/mcap/mcap_reader.h"
#include "pipeline/robot/robot_state.h"

namespace tagd {

/// What a recording holds about one frame, but for its picture. Little of it is parsed yet, since
/// most frames are only passed on the way to another.
struct RecordedResult {
  std::string camera;
  std::int64_t offset = 0;  ///< ResultReader::seek comes back to it from there.
  std::int64_t capture_us = 0;
  std::string json;
  std::string inputs_json = {};
  std::string transforms = {};  ///< The message on /tf.
  RobotState robot = {};
  bool has_picture = false;
};

/// Reads the results in one of tagd's recordings, from any place in it.
class ResultReader {
 public:
  /// Throws InputError, without the path.
  explicit ResultReader(const std::filesystem::path& path);
  ResultReader(const ResultReader&) = delete;
  ResultReader& operator=(const ResultReader&) = delete;

  /// Goes to the first frame at that offset or after it.
  void seek(std::int64_t offset);

  /// In the order of the file, and past any damage.
  std::optional<RecordedResult> next();

  /// Of the latest result, and only until the next is read. Throws InputError.
  [[nodiscard]] CameraImage picture() const;

  /// What could not be read since the last call, if anything.
  std::string take_loss() { return std::exchange(loss_, {}); }

  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] const McapReader& mcap() const { return mcap_; }

 private:
  std::optional<McapMessage> next_message();
  void add_what_follows(const McapMessage& first, RecordedResult& result);

  const InputFile file_;
  McapReader mcap_;
  std::optional<McapMessage> ahead_;  ///< Read, but part of the next frame.
  std::optional<McapMessage> picture_;
  bool has_failed_ = false;
  std::string loss_;
};

}  // namespace tagd
