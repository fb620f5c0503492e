#include "pipeline/setup_watch.h"

#include <cmath>

#include "formats/result/mirror.h"

namespace tagd {
namespace {

constexpr double kRoundS = 0.5;

/// Of each camera, frames that are nearer in time show nothing new.
constexpr double kLeastGapS = 0.09;

constexpr std::size_t kMaxNewFrames = 256;

}  // namespace

void SetupWatch::restart(const RobotOptions& robot, const Uncertainty& uncertainty) {
  check_ = std::make_shared<SetupCheck>(robot, uncertainty);
  news_.clear();
  last_taken_s_.clear();
  last_round_s_.reset();
  next_verdict_ = {};
}

std::optional<Verdict> SetupWatch::add(const FrameReport& report, const std::string& camera,
                                       const std::optional<Pose>& mount,
                                       const std::optional<Heading>& heading) {
  const double time_s = 1e-9 * static_cast<double>(report.capture_ns);
  const auto [last, is_new] = last_taken_s_.try_emplace(camera, time_s);
  const bool is_wanted =
      is_new || (report.poses.view && std::abs(time_s - last->second) >= kLeastGapS);
  if (is_wanted && news_.size() < kMaxNewFrames) {
    last->second = time_s;
    news_.push_back({camera, time_s, report.is_mirrored ? mirror_of(*report.lens) : *report.lens,
                     mount, report.poses.view, report.poses.camera, heading});
  }
  // A camera that lags must not start a round, but a clock that is set back must.
  constexpr double kMaxLagS = 5;
  const double since_s = time_s - last_round_s_.value_or(time_s);
  const bool is_due = since_s >= kRoundS || since_s < -kMaxLagS;
  if (is_due || !last_round_s_) last_round_s_ = time_s;
  if (!is_due) return std::nullopt;

  std::optional<Verdict> verdict =
      next_verdict_.valid() ? std::optional(next_verdict_.get()) : std::nullopt;
  if (news_.empty()) return verdict;
  std::packaged_task<Verdict()> task(
      [check = check_, news = std::exchange(news_, {})] { return check->judge(news); });
  next_verdict_ = task.get_future();
  tasks_.push_when_free(std::move(task));
  if (!thread_.joinable()) {
    thread_ = std::jthread([this] {
      pthread_setname_np(pthread_self(), "set-up check");
      while (auto next = tasks_.pop()) (*next)();
    });
  }
  return verdict;
}

}  // namespace tagd
