#include "pipeline/robot_inputs.h"

#include <algorithm>

namespace tagd {

void RobotInputLog::add(const RobotInput& input) {
  if (const auto* heading = std::get_if<HeadingSample>(&input)) {
    headings_.add(heading->time.count(), heading->yaw_rad);
  }
  if (const auto* tags = std::get_if<ExcludedTags>(&input)) excluded_ids_.replace(tags->ids);
  if (const auto* odometry = std::get_if<OdometrySample>(&input)) checked(*odometry);
  listener_(input);
}

PoseInputs RobotInputLog::inputs_for(const Frame& frame) const {
  PoseInputs inputs = frame.recorded_inputs ? *frame.recorded_inputs
                                            : PoseInputs{.heading = heading_at(frame.time)};
  inputs.excluded_ids = united(excluded_ids(), inputs.excluded_ids);
  return inputs;
}

std::optional<Heading> RobotInputLog::heading_at(std::chrono::nanoseconds time) const {
  if (const std::optional<Heading> fresh = headings_.at(time.count())) return fresh;
  const auto [sample, until] = held_heading_.copy();
  if (time <= sample.time || time > until) return std::nullopt;
  return Heading{sample.yaw_rad};
}

std::vector<int> united(std::vector<int> ids, const std::vector<int>& more) {
  ids.insert(ids.end(), more.begin(), more.end());
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

}  // namespace tagd
