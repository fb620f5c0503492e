#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "formats/pixels.h"
#include "formats/result/json_report.h"
#include "pipeline/robot_inputs.h"
#include "pipeline/settings.h"
#include "pipeline/status/status.h"

namespace tagd {

/// A frame and its result, on their way out. An output copies what it needs.
struct Publication {
  const Frame& frame;
  const FrameReport& report;
  bool may_wait = false;      ///< It comes from a replay, which would rather wait than lose it.
  std::stop_token stop = {};  ///< Ends that wait.
  std::string_view pose_inputs = {};  ///< For a recording; see PoseInputs.
  /// On the monotonic clock. A recorded frame, which keeps its `capture_ns`, counts from its entry.
  std::chrono::nanoseconds captured = {};
  mutable std::string made_json = {};

  /// Made once for all outputs.
  [[nodiscard]] const std::string& json() const {
    if (made_json.empty()) made_json = to_json(report);
    return made_json;
  }
};

inline constexpr std::chrono::milliseconds kOutputClosingTime{500};

/// Somewhere that results go. Any thread may call any member but `close`.
class Output {
 public:
  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  virtual ~Output() = default;

  /// Never waits for a peer or a disk. A failure shows in the status, and never reaches the
  /// pipeline.
  virtual void publish(const Publication& publication) = 0;

  /// Called before the first publication, and after each reload.
  virtual void note_settings(const Settings& /*settings*/) {}

  /// Called a few times a second.
  virtual void note_cameras(const std::vector<CameraStatus>& /*cameras*/) {}

  virtual void switch_recording(bool /*is_on*/) {}

  /// Writes what is queued, for up to kOutputClosingTime. Later publications are lost.
  virtual void close() = 0;

  [[nodiscard]] virtual OutputStatus status() const = 0;
};

inline constexpr const char* kJsonlOutputName = "jsonl";
inline constexpr std::size_t kMaxQueuedReports = 256;

/// With `must_open`, it throws Error if the file cannot be made; otherwise it goes on trying.
std::unique_ptr<Output> make_jsonl_output(const std::string& path, bool must_open);

inline constexpr std::size_t kMaxQueuedRecordings = 1024;
inline constexpr std::size_t kMaxQueuedRecordingBytes = 64 << 20;

/// `write` runs on the output's own thread, and throws Error for a frame that it loses.
std::unique_ptr<Output> make_recording_output(std::function<void(const RecordedFrame&)> write);

std::unique_ptr<Output> make_networktables_output(const NetworkTablesOptions& options,
                                                  const RobotInputs& inputs);
std::unique_ptr<Output> make_udp_output(const HostPort& receiver, const RobotInputs& inputs);

}  // namespace tagd
