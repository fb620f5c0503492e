#include "pipeline/robot_inputs.h"

#include <algorithm>

namespace tagd {

void RobotInputLog::add(const RobotInput& input) {
  if (const auto* heading = std::get_if<HeadingSample>(&input)) {
    headings_.add(heading->time.count(), heading->yaw_rad);
  }
  if (const auto* tags = std::get_if<ExcludedTags>(&input)) excluded_ids_.replace(tags->ids);
  listener_(input);
}

PoseInputs RobotInputLog::inputs_for(const Frame& frame) const {
  PoseInputs inputs = frame.recorded_inputs
                          ? *frame.recorded_inputs
                          : PoseInputs{.heading = headings_.at(frame.time.count())};
  inputs.excluded_ids = united(excluded_ids(), inputs.excluded_ids);
  return inputs;
}

std::vector<int> united(std::vector<int> ids, const std::vector<int>& more) {
  ids.insert(ids.end(), more.begin(), more.end());
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

}  // namespace tagd
