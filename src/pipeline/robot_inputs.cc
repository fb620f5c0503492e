#include "pipeline/robot_inputs.h"

#include <algorithm>

namespace tagd {

void RobotInputLog::add(const RobotInput& input) {
  if (const auto* heading = std::get_if<HeadingSample>(&input)) {
    headings_.add(heading->time.count(), heading->yaw_rad);
  }
  if (const auto* tags = std::get_if<ExcludedTags>(&input)) excluded_ids_.replace(tags->ids);
  if (const auto* odometry = std::get_if<OdometrySample>(&input)) checked(*odometry);
  if (const auto* sent = std::get_if<LayoutSent>(&input)) setup_.lock()->layout = sent->layout;
  if (const auto* sample = std::get_if<MountSample>(&input)) {
    const auto setup = setup_.lock();
    MountHistory& history = setup->mounts[sample->camera];
    sample->pose ? history.add(sample->time, *sample->pose) : history.withdraw();
  }
  listener_(input);
}

RobotState RobotInputLog::robot_at(std::chrono::nanoseconds time) const {
  std::optional<RobotContact> contact = contact_.copy();
  if (!contact) return {};
  contact->state.time_us = (time + contact->clock_lead) / std::chrono::microseconds(1);
  return std::move(contact->state);
}

PoseInputs RobotInputLog::inputs_for(const Frame& frame) const {
  PoseInputs inputs =
      frame.recorded_inputs ? *frame.recorded_inputs : inputs_at(frame.time, frame.origin);
  inputs.excluded_ids = united(excluded_ids(), inputs.excluded_ids);
  return inputs;
}

PoseInputs RobotInputLog::inputs_at(std::chrono::nanoseconds time,
                                    const std::string& camera) const {
  PoseInputs inputs = {.heading = heading_at(time)};
  const auto setup = setup_.lock();
  inputs.layout = setup->layout;
  if (const auto history = setup->mounts.find(camera); history != setup->mounts.end()) {
    const auto contact = contact_.lock();
    inputs.mount = history->second.at(time, *contact && time <= (*contact)->until);
  }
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
