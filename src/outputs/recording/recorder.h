#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/mcap/mcap_writer.h"
#include "formats/ros/ros_messages.h"
#include "outputs/recording/recording_folder.h"

namespace tagd {

struct RecordOptions {
  std::filesystem::path folder;
  std::int64_t max_file_bytes = 250'000'000;
  std::int64_t max_total_bytes = 10'000'000'000;
  bool needs_version_2 = false;

  /// What the other files may take when one is started.
  [[nodiscard]] std::int64_t keep_bytes() const { return max_total_bytes - max_file_bytes; }

  bool operator==(const RecordOptions&) const = default;
};

using Attachments = std::shared_ptr<const std::vector<Attachment>>;

/// The messages about one frame, which stay together in one file.
struct FrameRecord {
  std::int64_t number = 0;
  std::chrono::nanoseconds time = {};
  std::vector<RosMessage> messages;
  Attachments attachments;  ///< In force. Written to each file, and again when the pointer changes.
  bool ends_file = false;
  std::optional<Match> match = {};  ///< Names the file. A frame of another starts a new one.
};

/// Writes frames into a folder of numbered files, each of which stands alone.
class Recorder {
 public:
  /// How much a power loss can take, and how long the recorder rests after a failure.
  static constexpr std::chrono::seconds kSyncInterval{1};

  /// A file's index waits in memory for the file's end, which comes early beyond this.
  static constexpr std::int64_t kMaxSummaryBytes = 16 << 20;

  /// Touches the disk only with the first frame.
  explicit Recorder(RecordOptions options) : options_(std::move(options)) {}
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// Throws Error if the frame is lost. A later one then starts a new file.
  void write(const FrameRecord& frame);

  [[nodiscard]] const RecordOptions& options() const { return options_; }

 private:
  void append_making_room(const FrameRecord& frame);
  void append(const FrameRecord& frame);
  void abandon_file();
  void finish_file();
  void start_file(const std::optional<Match>& match);

  RecordOptions options_;
  std::optional<FolderLock> lock_;
  std::filesystem::path path_;
  std::optional<McapWriter> file_;
  std::optional<Match> match_;
  bool file_has_frame_ = false;
  Attachments attached_;
  std::chrono::nanoseconds next_sync_ = {};
  std::chrono::nanoseconds next_try_ = {};
  std::string failure_;
};

}  // namespace tagd
