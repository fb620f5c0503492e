#include "service/review/comparison.h"

namespace tagd {

Comparison::Comparison(Settings settings) : settings_(std::move(settings)) {
  fusion_.apply(settings_.poses);
  for (const CameraSettings& camera : settings_.cameras)
    replay_.add(camera, processors_.emplace_back(camera, fusion_).pool());
}

std::optional<Comparison::Result> Comparison::next(const Timeline& timeline) {
  const auto on_bad_input = [this](std::size_t, const InputError& error) { note(error.what()); };
  while (std::optional<Replay::Item> item = replay_.next(on_bad_input)) {
    auto& [camera, frame] = *item;
    frame.origin = settings_.cameras[camera].name;
    Result result = {frame.origin, {position_of(frame, timeline)}};
    try {
      const PoseInputs inputs = frame.recorded_inputs.value_or(PoseInputs{});
      const FrameReport report = processors_[camera].process(frame, inputs, {}).report;
      if (const LayoutPose* pose = main_pose_of(report))
        result.sample.set_pose(floor_pose_of(pose->pose));
      result.sample.is_robots = report.robot_pose.has_value();
      return result;
    } catch (const InputError& error) {
      note(result.camera + ": " + error.what());
    }
  }
  return std::nullopt;
}

/// The replay goes through the segments in order, but its cameras enter each a little apart.
std::int64_t Comparison::position_of(const Frame& frame, const Timeline& timeline) {
  const std::vector<Segment>& segments = timeline.segments();
  const std::int64_t capture_us = frame.time / std::chrono::microseconds(1);
  const auto holds_frame = [&](std::size_t i) {
    return segments[i].file == frame.file &&
           capture_us > segments[i].first_us - Timeline::kBreakUs &&
           capture_us < segments[i].last_us + Timeline::kBreakUs;
  };
  const std::size_t from = segment_ ? *segment_ + (frame.starts_run ? 1 : 0) : 0;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    if (!holds_frame((from + i) % segments.size())) continue;
    segment_ = (from + i) % segments.size();
    break;
  }
  return segments[segment_.value_or(0)].position_of(capture_us);
}

void Comparison::note(const std::string& problem) {
  if (problem_.empty()) problem_ = problem;
}

}  // namespace tagd
