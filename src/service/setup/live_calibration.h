#pragma once

#include <atomic>
#include <thread>

#include "base/guarded.h"
#include "pipeline/output.h"
#include "service/setup/lens_search.h"

namespace tagd {

/// Calibrates one of the daemon's cameras from the frames that it gives anyway, on a thread of low
/// priority. It takes frames only while a page asks how it goes, and an outage only pauses it. One
/// thread starts it, and any may do the rest.
class LiveCalibration {
 public:
  enum class Phase : std::uint8_t { kIdle, kCollecting, kFitting, kEnded };

  struct State {
    Phase phase = Phase::kIdle;
    CameraSettings camera = {};
    LensProgress progress = {};
    std::optional<JudgedLens> lens = {};
    std::string problem = {};  ///< Why it ended with none.
  };

  LiveCalibration() = default;
  LiveCalibration(const LiveCalibration&) = delete;
  LiveCalibration& operator=(const LiveCalibration&) = delete;
  ~LiveCalibration() { cancel(); }

  /// Throws InputError while another is under way.
  void start(const CameraSettings& camera, const Board& board, FitModel model);

  /// Makes do with the views so far.
  void finish() { is_finishing_ = true; }

  /// Forgets any result too.
  void cancel();

  /// Views of another camera or mode would spoil it, so a change to its camera ends it.
  void apply(const Settings& settings);

  void publish(const Publication& publication) {
    if (wants_picture_.load(std::memory_order_relaxed)) offer(publication);
  }

  [[nodiscard]] State watch();

 private:
  void offer(const Publication& publication);
  void run(const std::stop_token& stop, const Board& board, FitModel model);
  std::shared_ptr<const FrameBuffer> next_picture(const std::stop_token& stop);
  void update(const std::stop_token& stop, const std::function<void(State&)>& change);

  struct Slot {
    std::string camera;
    std::shared_ptr<const FrameBuffer> picture = {};
  };

  Guarded<State> state_;
  std::stop_source stop_;  ///< Only under the state's lock, so that nothing follows a cancel.
  Guarded<Slot> slot_;
  std::atomic<bool> wants_picture_ = false;
  std::atomic<bool> is_finishing_ = false;
  std::atomic<std::chrono::nanoseconds> last_watched_ = {};
  std::jthread thread_;
};

}  // namespace tagd
