#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "formats/result/doubt.h"
#include "tagd/layout.h"

// What the daemon says about itself at one moment. docs/reference/status.md describes each field.

namespace tagd {

enum class CameraState : std::uint8_t { kStarting, kStreaming, kDown, kFinished };

std::string_view state_name(CameraState state);

/// Frames that gave no result, by cause.
struct Drops {
  std::int64_t driver = 0;   ///< The driver numbered it, and never delivered it.
  std::int64_t corrupt = 0;  ///< Marked as bad, too short, or not decodable.
  std::int64_t frozen = 0;   ///< The same picture as the one before.
  std::int64_t stale = 0;    ///< A newer frame came before its turn.

  Drops& operator+=(const Drops& more);
  [[nodiscard]] std::int64_t total() const { return driver + corrupt + frozen + stale; }
  [[nodiscard]] std::array<std::pair<const char*, std::int64_t>, 4> by_name() const;
};

struct Percentiles {
  double p50 = 0;
  double p90 = 0;
  double p99 = 0;
  double max = 0;
};

/// By nearest rank. Nothing for no samples.
std::optional<Percentiles> percentiles_of(std::vector<double> samples);

/// What a setting of a camera is at, and what it can be.
struct ControlRange {
  double value = 0;
  double least = 0;
  double most = 0;

  bool operator==(const ControlRange&) const = default;
};

/// What a camera turned out to be when it was opened.
struct CameraFacts {
  std::string mode = {};                              ///< Such as "mjpeg 1280x800 at 120 fps".
  std::map<std::string, std::int64_t> controls = {};  ///< Those that were set, as read back.
  std::vector<std::string> warnings = {};
  std::map<std::string, ControlRange> ranges = {};  ///< By key, of what the dashboard may override.
  std::string_view clock = "arrival";               ///< What its capture times come from.
  std::chrono::nanoseconds frame_time = {};  ///< The longer of a frame and an exposure, or 0.

  bool operator==(const CameraFacts&) const = default;
};

struct CameraStatus {
  std::string name;
  std::string backend;
  CameraState state = CameraState::kStarting;
  std::string problem;  ///< Why it is down.
  CameraFacts facts;
  std::int64_t frames_in = 0;  ///< Results, drops, and the few that are under way.
  std::int64_t results = 0;
  Drops drops;
  std::int64_t outages = 0;
  double fps = 0;
  std::optional<Percentiles> latency_ms;
  std::string decoder;  ///< Of the last result, if its frame was a JPEG.
};

struct RecorderStatus {
  bool is_switched_on = false;  ///< It may also record by itself, while the robot is enabled.
  std::string match = {};       ///< The label of the one that it is recording.
  std::optional<double> minutes_left = {};  ///< Until it has to delete a match, or to stop.
};

struct OutputStatus {
  std::string name;
  std::string problem;  ///< Empty while it works.
  std::int64_t written = 0;
  std::int64_t dropped = 0;
  std::int64_t queued = 0;
  std::string state = {};      ///< Such as "paused", where there is more to say than that it works.
  std::int64_t malformed = 0;  ///< Messages from its peers that were dropped.
  bool is_essential = false;   ///< It is what the daemon runs for, so a problem ends that.
  std::int64_t overtaken = 0;  ///< Robot poses that went out after a later one.
  std::int64_t peers_lost = 0;  ///< Subscribers, publishers or autopilots that have gone.
  std::optional<RecorderStatus> recorder = {};
};

/// How well a tag of the layout has lately agreed with the others.
struct TagStatus {
  std::string family;
  int id = 0;
  std::int64_t samples = 0;
  double residual_m = 0;
  double residual_px = 0;
  double dropped_share = 0;
  std::optional<double> moved_m;  ///< If it is the one among its neighbours that is out of place.
};

/// What the frames say of the set-up.
struct SetupStatus {
  std::vector<Doubt> doubts;
  std::vector<std::string> warnings;
  std::vector<TagStatus> tags;

  // What robot code has sent in place of the settings. Not in the JSON.
  std::shared_ptr<const Layout> robot_layout = {};
  std::vector<std::string> robot_mounted_cameras = {};
};

struct MachineStatus {
  std::map<std::string, double> temperatures_c;  ///< By thermal zone.
  std::optional<std::int64_t> free_disk_bytes;   ///< Where recordings go.
};

struct ServiceStatus {
  std::string version;
  double uptime_s = 0;
  bool is_stalled = false;
  std::string settings_problem;  ///< Why the last reload was refused.
  std::vector<CameraStatus> cameras;
  std::vector<OutputStatus> outputs;
  SetupStatus setup;
  std::vector<int> excluded_tags;
  std::string gpu_problem;  ///< Why a GPU that is there cannot be used yet.
  MachineStatus machine;
};

/// No pipeline is stalled, and no camera is down or still starting.
bool is_healthy(const ServiceStatus& status);

/// Of the recorder, once it knows.
std::optional<double> minutes_left(const ServiceStatus& status);

/// One line, such as "front: 120 fps; rear: down (unplugged)".
std::string summary_line(const ServiceStatus& status);

/// Bytes of a name that are not UTF-8 become U+FFFD in both.
std::string to_json(const ServiceStatus& status);
std::string to_prometheus(const ServiceStatus& status);

}  // namespace tagd
