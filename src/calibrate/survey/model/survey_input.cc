#include "calibrate/survey/model/survey_input.h"

#include <cmath>

namespace tagd {
namespace {

bool is_repeat(const SurveyFrame& last, const SurveyFrame& frame) {
  constexpr std::int64_t kMaxGapNs = 400'000'000;
  constexpr double kLeastMotionPx = 1;
  const auto is_same = [](const TagView& one, const TagView& other) {
    const Point& from = one.detection.center;
    const Point& to = other.detection.center;
    return one.detection.id == other.detection.id &&
           std::hypot(to.x - from.x, to.y - from.y) < kLeastMotionPx;
  };
  return frame.run == last.run && frame.capture_ns - last.capture_ns < kMaxGapNs &&
         std::ranges::equal(last.views, frame.views, is_same);
}

}  // namespace

void FrameCollector::add(std::size_t camera, std::int64_t run, const FrameReport& report,
                         const PoseSolver& solver) {
  SurveyFrame frame = {camera, run, report.capture_ns, {}};
  for (std::size_t i = 0; i < report.result.detections.size(); ++i) {
    const Detection& tag = report.result.detections[i];
    const TagPose* pose = report.pose_of(i);
    if (pose == nullptr || std::ranges::count(report.unusable_ids, tag.id) > 0) continue;
    frame.views.push_back(
        {tag, *solver.tag_size_m(tag.family, tag.id), {pose->pose, pose->alternative}});
  }
  auto& [last, count] = cameras_[camera];
  if (frame.views.empty() || (last && is_repeat(*last, frame))) return;
  last = frame;
  if (count++ % stride_ != 0) return;
  views_ += frame.views.size();
  frames_.push_back(std::move(frame));
  if (views_ > kMaxViews) thin_out();
}

void FrameCollector::thin_out() {
  stride_ *= 2;
  std::map<std::size_t, std::int64_t> counts;
  std::vector<SurveyFrame> kept;
  views_ = 0;
  for (SurveyFrame& frame : frames_) {
    if (counts[frame.camera]++ % 2 != 0) continue;
    views_ += frame.views.size();
    kept.push_back(std::move(frame));
  }
  frames_ = std::move(kept);
}

}  // namespace tagd
