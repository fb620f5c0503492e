#pragma once

#include <deque>

#include "outputs/recording/recorder.h"

namespace tagd {

/// How long to record around the time in which the robot is enabled.
struct Margins {
  std::chrono::nanoseconds before;
  std::chrono::nanoseconds after;
};

/// What decides whether a frame is recorded.
struct Circumstances {
  std::chrono::nanoseconds time;  ///< Of its capture, on the monotonic clock.
  RobotState robot;
  bool is_switched_on = false;
  std::optional<Margins> margins = {};  ///< Nothing if the robot has no say.
  bool has_picture = true;
};

/// What a frame's messages take.
std::size_t size_of(const FrameRecord& frame);

/// Decides which frames are recorded, and which belong together. It has no clock of its own.
class RecordingSchedule {
 public:
  /// Of the frames that wait for the robot to be enabled. Beyond it, the oldest go early.
  static constexpr std::size_t kMaxHeldBytes = 64 << 20;

  /// The field disables a robot for some seconds between autonomous and teleop.
  static constexpr std::chrono::seconds kMaxMatchPause{15};

  /// How long a robot that is lost while enabled counts as enabled: longer than a match.
  static constexpr std::chrono::minutes kMaxOutage{3};

  /// Returns what is to be written now: nothing, the frame, or those that were held and the frame.
  /// A file ends only with a picture, so that none is without one.
  std::deque<FrameRecord> take(FrameRecord frame, const Circumstances& now);

  [[nodiscard]] bool is_recording() const { return open_.has_value(); }
  [[nodiscard]] std::optional<Match> match() const { return open_ ? open_->match : std::nullopt; }

 private:
  /// Why frames are recorded. Another reason gets another file.
  struct Reason {
    std::optional<Match> match = {};
    bool is_switch = false;

    bool operator==(const Reason&) const = default;
  };

  /// From when the robot is enabled, until it has been disabled for long enough.
  struct Activity {
    std::optional<Match> match;
    std::chrono::nanoseconds last_enabled;
    std::chrono::nanoseconds end;
    bool is_in_pause;  ///< Or will be once it is disabled: teleop is still to come.
    bool is_over = false;
  };

  void follow(const Circumstances& now);
  [[nodiscard]] std::optional<Reason> reason_for(const Circumstances& now) const;
  void forget_before(std::chrono::nanoseconds time);

  std::optional<Activity> activity_;
  std::optional<Reason> open_;
  std::deque<std::pair<std::chrono::nanoseconds, FrameRecord>> held_;
  std::size_t held_bytes_ = 0;
};

}  // namespace tagd
