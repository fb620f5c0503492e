#include "outputs/networktables/capture_order.h"

#include <algorithm>

namespace tagd {
namespace {

constexpr std::size_t kFramesRemembered = 16;

}  // namespace

/// A camera that keeps its rate to a tenth is trusted to go on so.
CaptureOrder::Time CaptureOrder::Camera::earliest_next_capture() const {
  Time shortest = Time::max();
  Time longest = {};
  for (std::size_t i = 1; i < captures.size(); ++i) {
    shortest = std::min(shortest, captures[i] - captures[i - 1]);
    longest = std::max(longest, captures[i] - captures[i - 1]);
  }
  const bool is_steady = captures.size() == kFramesRemembered && longest - shortest < shortest / 10;
  return captures.back() + (is_steady ? shortest * 9 / 10 : Time());
}

void CaptureOrder::add(const std::string& camera, Time captured,
                       const std::optional<RobotPose>& pose, Time now, std::int64_t stamp_us) {
  auto& [captures, latencies] = cameras_[camera];
  captures.push_back(captured);
  latencies.push_back(std::max(now - captured, Time()));
  if (captures.size() > kFramesRemembered) {
    captures.pop_front();
    latencies.pop_front();
  }
  if (pose) waiting_.emplace(captured, Item{captured, *pose, stamp_us});
}

std::optional<CaptureOrder::Item> CaptureOrder::take_due(Time now) {
  if (waiting_.empty()) return std::nullopt;
  const Time captured = waiting_.begin()->first;
  const auto may_be_earlier = [&](const auto& entry) {
    return entry.second.earliest_next_capture() < captured;
  };
  std::erase_if(cameras_, [&](const auto& entry) {
    return may_be_earlier(entry) &&
           now > captured + kPatience + 2 * std::ranges::max(entry.second.latencies);
  });
  if (waiting_.size() <= kMaxWaiting && std::ranges::any_of(cameras_, may_be_earlier))
    return std::nullopt;
  return std::move(waiting_.extract(waiting_.begin()).mapped());
}

}  // namespace tagd
