#pragma once

#include <atomic>
#include <map>
#include <thread>

#include "base/guarded.h"
#include "pipeline/output.h"

namespace tagd {

/// Records a drive for the survey, with a recorder and a folder of its own. So the settings of
/// `record` neither thin it out nor lose a match to it. One thread starts and stops it, and any may
/// do the rest.
class Lap {
 public:
  // At either of these it stops by itself.
  static constexpr std::chrono::seconds kLongest{180};
  static constexpr std::int64_t kMaxBytes = 4'000'000'000;

  static constexpr std::chrono::milliseconds kFrameInterval{50};

  struct Progress {
    bool is_recording = false;
    double seconds = 0;
    std::int64_t frames = 0;
    std::int64_t frames_with_tags = 0;
    std::int64_t odometry_samples = 0;
    std::string problem = {};  ///< The recorder's.
  };

  /// Throws Error.
  void start(Settings settings, const std::filesystem::path& folder);

  /// Returns once the recording is whole.
  void stop() { thread_ = {}; }

  void publish(const Publication& publication) {
    if (is_on_.load(std::memory_order_relaxed)) record(publication);
  }
  void notify(const RobotInput& input);

  /// Of this lap, or else the last.
  [[nodiscard]] Progress progress() const;

 private:
  struct Recording {
    std::shared_ptr<Output> recorder;
    std::chrono::nanoseconds start_time = {};
    std::map<std::string, std::int64_t> last_intervals = {};  ///< By camera.
    Progress progress = {};
  };

  void record(const Publication& publication);
  void end();

  RobotInputLog unused_inputs_;
  Guarded<Recording> recording_;
  std::atomic<bool> is_on_ = false;
  std::jthread thread_;
};

/// Of the recordings in that folder.
std::int64_t lap_bytes_in(const std::filesystem::path& folder);

}  // namespace tagd
