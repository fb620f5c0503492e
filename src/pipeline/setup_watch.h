#pragma once

#include <future>
#include <map>
#include <thread>

#include "base/bounded_queue.h"
#include "calibrate/doubts/setup_check.h"
#include "formats/result/frame_report.h"

namespace tagd {

/// Runs the check of the set-up on a thread of its own. Each verdict takes effect half a second of
/// capture time after its evidence, so a replay gives the same verdicts at the same frames.
class SetupWatch {
 public:
  SetupWatch() = default;
  SetupWatch(const SetupWatch&) = delete;
  SetupWatch& operator=(const SetupWatch&) = delete;
  ~SetupWatch() { tasks_.close(); }

  /// Forgets all frames and doubts.
  void restart(const RobotOptions& robot, const Uncertainty& uncertainty);

  /// Returns a verdict if one is due. It waits for that only if frames come faster than they did.
  std::optional<Verdict> add(const FrameReport& report, const std::string& camera,
                             const std::optional<Pose>& mount,
                             const std::optional<Heading>& heading);

 private:
  std::shared_ptr<SetupCheck> check_ = std::make_shared<SetupCheck>(RobotOptions(), Uncertainty());
  std::vector<Evidence> news_;
  std::map<std::string, double> last_taken_s_;  ///< By camera.
  std::optional<double> last_round_s_;
  std::future<Verdict> next_verdict_;

  BoundedQueue<std::packaged_task<Verdict()>> tasks_{2};
  std::jthread thread_;  ///< From the first task on.
};

}  // namespace tagd
