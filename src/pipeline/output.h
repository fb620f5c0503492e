#pragma once

#include <span>
#include <stop_token>
#include <variant>

#include "base/host_port.h"
#include "base/http/http_message.h"
#include "formats/result/json_report.h"
#include "pipeline/frame.h"
#include "pipeline/robot_inputs.h"
#include "pipeline/settings.h"
#include "pipeline/status/status.h"

// What an output promises. docs/internals/extending.md shows how to add one.

namespace tagd {

/// A frame and its result, on their way out. An output copies what it needs.
struct Publication {
  const Frame& frame;
  const FrameReport& report;
  bool may_wait = false;      ///< It comes from a replay, which would rather wait than lose it.
  std::stop_token stop = {};  ///< Ends that wait.
  std::optional<PoseInputs> pose_inputs = {};

  /// On the monotonic clock. A recorded frame, which keeps its `capture_ns`, counts from its entry.
  std::chrono::nanoseconds captured = {};

  RobotState robot = {};  ///< When it was captured.

  mutable std::string made_json = {};

  /// As `captured`, but a file's frames have their time_offset_ms in it too.
  [[nodiscard]] std::chrono::nanoseconds exposed() const {
    return frame.topic.empty() ? frame.time : captured;
  }

  /// Made once for all outputs.
  [[nodiscard]] const std::string& json() const {
    if (made_json.empty()) made_json = to_json(report);
    return made_json;
  }
};

/// Comes before the first publication, and after each reload or change from the dashboard. An
/// output that the change has just closed hears of it too.
struct SettingsApplied {
  const Settings& settings;
  Rows changed;  ///< Of the outputs' rows. A value that the dashboard asked for anew counts too.
};

/// A camera began to stream, went down, or finished.
struct CameraChanged {
  const CameraStatus& camera;
};

/// Comes several times a second.
struct StatusTick {
  const std::vector<CameraStatus>& cameras;
  SetupStatus setup = {};
  std::optional<HostPort> http_address = {};  ///< While the HTTP server listens.
};

/// The HTTP server has closed, to move or to change who may use it.
struct ServerClosed {};

using Event =
    std::variant<SettingsApplied, CameraChanged, StatusTick, ServerClosed, HeadingSample,
                 ExcludedTags, RecordingAsked, MatchBegan, OdometrySample, MountSample, LayoutSent>;

inline constexpr std::chrono::milliseconds kOutputClosingTime{500};

/// Somewhere that results go. Any thread may call any member but `close`. No member waits for a
/// peer or a disk: a failure shows in the status, and never reaches the pipeline.
class Output {
 public:
  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  virtual ~Output() = default;

  virtual void publish(const Publication& publication) = 0;
  virtual void notify(const Event& /*event*/) {}

  /// What it adds to the HTTP server.
  virtual std::vector<Route> routes() { return {}; }

  /// If a reload opens an output under the key of one that is open, that one goes on in its place.
  [[nodiscard]] virtual std::string key() const { return {}; }

  /// Writes what is queued, for up to kOutputClosingTime. Later publications are lost.
  virtual void close() = 0;

  /// Nothing while it only stands by.
  [[nodiscard]] virtual std::optional<OutputStatus> status() const = 0;
};

using Outputs = std::vector<std::shared_ptr<Output>>;

struct OutputKind {
  Rows rows;

  /// As many as the settings ask for. It is called again whenever a row that restarts the output
  /// has changed. What a robot sends back goes to the log, which outlives them. Throws Error.
  std::function<Outputs(const Settings&, RobotInputLog&)> open;

  /// Once all keys are read: checks them, and implies what was left out. Throws SettingsError.
  std::function<void(Settings&)> complete = [](Settings&) {};

  bool feeds_a_robot = false;

  /// All that it does for a frame is wake a thread, which may as well wake while the others write.
  bool goes_first = false;
};

/// In the order of outputs/CMakeLists.txt, from which the build writes this function.
std::span<const OutputKind> output_kinds();

}  // namespace tagd
