#pragma once

#include <future>
#include <map>

#include "pipeline/output.h"

namespace tagd {

/// Looks in other ways at the frames of each camera that has given no tag so far: one at a time,
/// off the frames' path, and ever less often. A look may take seconds, so it may outlive the watch.
class NoTagWatch {
 public:
  /// Starts afresh for the cameras whose settings have changed.
  void apply(const Settings& settings);

  /// Any thread may call it. It holds at most one frame, and only when a look is due.
  void publish(const Publication& publication);

  /// Starts a look, or logs what one has found.
  void poll();

  /// Waits up to a minute for the looks that are due. They get no core while cameras keep all busy.
  void finish();

  /// Empty unless a look has found why. Any thread may call it.
  [[nodiscard]] std::string hint_for(const std::string& camera) const;

 private:
  struct Camera {
    CameraSettings settings;
    bool has_given_a_tag = false;
    std::chrono::nanoseconds next_look = {};
    std::chrono::nanoseconds pause = std::chrono::seconds(1);
    std::string hint = {};
  };

  void start_look();
  void finish_look();

  mutable std::mutex mutex_;  ///< Guards the next two.
  std::map<std::string, Camera> cameras_;
  std::optional<Frame> waiting_;

  std::string looked_at_;
  std::future<std::string> look_;
};

}  // namespace tagd
