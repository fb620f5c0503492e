#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/http/listen_address.h"
#include "base/log.h"
#include "outputs/networktables/networktables_options.h"
#include "outputs/recording/recorder.h"
#include "pipeline/settings/pose_settings.h"
#include "pipeline/source.h"
#include "sources/sim/sim_source.h"
#include "tagd/detector.h"

// docs/settings.md describes each key.

namespace tagd {

inline constexpr std::size_t kMaxSettingsBytes = 256 << 10;
inline constexpr std::size_t kMaxCameras = 16;

/// Its message starts with the file and the line, or with the flag.
class SettingsError : public Error {
 public:
  using Error::Error;
};

enum class Pace : std::uint8_t {
  kRecorded,  ///< No frame enters before its time.
  kFast,      ///< As fast as the slowest stage.
};

struct CameraSettings {
  std::string name;
  CameraRequest request;
  DetectorOptions detector;
  CameraGeometry geometry;

  // For a live camera.
  std::chrono::nanoseconds time_offset = {};
  std::chrono::milliseconds hung_after{500};
  std::chrono::milliseconds frozen_after{500};  ///< 0 lets repeated pictures through.

  // For a file or the simulator.
  Pace pace = Pace::kRecorded;
  bool loop = false;
  std::string topic;

  /// All the text that the above came from. A reload restarts the camera only if this changes.
  std::string definition;

  [[nodiscard]] bool is_live() const { return is_live_source(request.source); }
  [[nodiscard]] bool is_endless() const { return is_live() || request.source == kSimSourceName; }
};

/// Flags by name. Each overrides the key of that name, in every camera if it is a camera's.
using Flags = std::map<std::string, std::string>;

struct Settings {
  std::vector<CameraSettings> cameras;
  PoseSettings poses;
  std::optional<NetworkTablesOptions> networktables;
  std::vector<HostPort> udp;
  std::string jsonl;  ///< Empty for none.
  std::optional<RecordOptions> record;
  bool is_recording = true;  ///< Otherwise recording is paused, until something switches it on.
  std::optional<ListenAddress> listen = ListenAddress();
  std::string token;  ///< For changes over HTTP; empty for none. It is never logged or recorded.
  std::vector<std::string> allowed_hosts;
  std::filesystem::path state_folder;  ///< Empty for none.
  LogLevel log_level = LogLevel::kInfo;
  std::vector<Attachment> documents;  ///< What the settings were read from, for recordings.
  Flags flags;

  [[nodiscard]] bool has_live_camera() const;

  /// Whether recording into the folder could delete a camera's source.
  [[nodiscard]] bool replays_from(const std::filesystem::path& folder) const;
};

/// An empty path stands for no file: one simulated camera, with results on standard output.
/// `adjust` may change each camera's detector before anything depends on it. Throws SettingsError.
Settings load_settings(const std::filesystem::path& file, const Flags& flags = {},
                       const std::function<void(DetectorOptions&)>& adjust = {});

/// What flags alone say about poses. They throw SettingsError.
PoseSettings pose_settings_of(const Flags& flags);
CameraGeometry geometry_of(const Flags& flags);

/// Throws InputError for what a Detector would refuse. It leaves the GPU alone.
void check_detector_options(DetectorOptions options);

}  // namespace tagd
