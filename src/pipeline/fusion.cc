#include "pipeline/fusion.h"

#include <algorithm>

#include "formats/recording/pose_inputs.h"

namespace tagd {
namespace {

/// A tag's figures are means over about this many of the latest poses.
constexpr std::int64_t kResidualMemory = 100;

std::vector<int> united(std::vector<int> ids, const std::vector<int>& more) {
  ids.insert(ids.end(), more.begin(), more.end());
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

}  // namespace

void PoseHub::apply(const Settings& settings) {
  const std::lock_guard lock(mutex_);
  settings_.excluded_ids = settings.poses.excluded_ids;
  const bool is_news = settings_ != settings.poses;
  if (is_news) {
    settings_ = settings.poses;
    robot_ = RobotSolver(settings_.robot);
    tags_.clear();
    posers_.clear();
    for (const std::string& warning : settings_.layout.warnings) log_warning(warning);
  }
  std::map<std::string, std::shared_ptr<CameraPoser>> posers;
  for (const CameraSettings& camera : settings.cameras) {
    const std::shared_ptr<CameraPoser>& old = posers_[camera.name];
    posers[camera.name] = old && old->geometry() == camera.geometry
                              ? old
                              : std::make_shared<CameraPoser>(settings_, camera.geometry);
  }
  posers_ = std::move(posers);
}

void PoseHub::exclude_tags(std::vector<int> ids) {
  const std::lock_guard lock(mutex_);
  excluded_while_running_ = std::move(ids);
}

std::string PoseHub::add_poses(const CameraSettings& camera, const Frame& frame,
                               FrameReport& report, const std::stop_token& stop) {
  const std::optional<PoseInputs> recorded = parse_pose_inputs(frame.pose_inputs);
  if (!recorded) replay_order_.leave(&camera);
  PoseInputs inputs = recorded ? *recorded : PoseInputs{.heading = headings_.at(report.capture_ns)};

  std::unique_lock lock(mutex_);
  report.unusable_ids = inputs.excluded_ids = united(excluded_ids(), inputs.excluded_ids);
  if (!camera.detector.lens) return {};
  const auto found = posers_.find(camera.name);
  // A camera that a reload is about to restart may still bring frames of its old lens.
  if (found == posers_.end() || !found->second->has_lens(camera.detector.lens)) {
    for (const Detection& tag : report.result.detections) report.unusable_ids.push_back(tag.id);
    return {};
  }
  const std::shared_ptr<CameraPoser> poser = found->second;
  lock.unlock();

  poser->note_frame_size(report.width, report.height);
  for (const std::string& warning : poser->take_warnings())
    log_warning(camera.name + ": " + warning);
  poser->add_poses(report, inputs.excluded_ids);
  if (recorded) replay_order_.wait_for_turn(&camera, recorded->turn, stop);

  lock.lock();
  inputs.turn = turns_++;
  if (const std::optional<Pose>& mount = poser->geometry().mount) {
    report.robot_pose =
        robot_.solve({camera.name, *mount, report.capture_ns, inputs.heading}, report.poses);
  }
  if (report.poses.camera)
    note_residuals(report.robot_pose ? *report.robot_pose : *report.poses.camera);
  return to_json(inputs);
}

void PoseHub::add_to(ServiceStatus& status) const {
  const std::lock_guard lock(mutex_);
  for (const auto& [key, tag] : tags_) status.tags.push_back(tag);
  status.excluded_tags = excluded_ids();
}

std::vector<int> PoseHub::excluded_ids() const {
  return united(settings_.excluded_ids, excluded_while_running_);
}

void PoseHub::note_residuals(const LayoutPose& pose) {
  if (pose.ambiguous || pose.tags.size() < 2) return;  // A tag alone always agrees with itself.
  for (const TagResidual& seen : pose.tags) {
    TagStatus& tag = tags_[{seen.family, seen.id}];
    tag.family = family_name(seen.family);
    tag.id = seen.id;
    const double share = 1.0 / static_cast<double>(std::min(++tag.samples, kResidualMemory));
    tag.residual_m += share * (seen.residual_m - tag.residual_m);
    tag.residual_px += share * (seen.residual_px - tag.residual_px);
    tag.dropped_share += share * ((seen.dropped ? 1 : 0) - tag.dropped_share);
  }
}

}  // namespace tagd
