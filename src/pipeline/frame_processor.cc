#include "pipeline/frame_processor.h"

#include <cmath>

#include "base/log.h"
#include "base/text.h"
#include "formats/result/mirror.h"
#include "pipeline/robot_inputs.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/settings/pose_table.h"

namespace tagd {
namespace {

FrameSearch search_for(const CameraSettings& camera) try {
  DetectorOptions options = detector_options(camera.values);
  if (camera.calibration) options.lens = camera.calibration->lens;
  return FrameSearch(options);
} catch (const GpuError& error) {
  const bool is_flag = camera.values.origin(kDetector.backend) == Origin::kFlag;
  throw GpuError((is_flag ? "--" : camera.name + ": ") + "backend=cuda: " + error.what());
}

/// WPILib's layouts give no sizes, so the tags of the settings' own layout or FRC's stand in.
double usual_tag_size_m(const Layout& own) {
  constexpr double kFrcTagSizeM = 0.1651;
  return own.tags.empty() ? kFrcTagSizeM : own.tags.front().size_m.value_or(kFrcTagSizeM);
}

}  // namespace

FrameProcessor::Optics::Optics(const CameraSettings& camera)
    : lens(camera.calibration ? std::optional(camera.calibration->lens) : std::nullopt),
      search(search_for(camera)) {}

FrameProcessor::FrameProcessor(const CameraSettings& camera, Fusion& fusion)
    : fusion_(fusion), usual_(camera) {
  apply(camera);
}

void FrameProcessor::apply(const CameraSettings& camera) {
  camera_ = camera;
  sent_layout_ = used_layout_ = nullptr;
  renew_solvers();
  mount_.reset();
  if (camera.values.has(kCamera.mount))
    mount_ = {camera.values[kCamera.mount], camera.values.find(kCamera.mount_sigma)};
  excluded_ids_ = camera.poses[kPoses.exclude_tags];
}

FrameProcessor::Result FrameProcessor::process(const Frame& frame, PoseInputs inputs,
                                               const Options& options) {
  const auto take_turn = [&] {
    if (options.wait_for_turn) options.wait_for_turn();
    if (frame.starts_run) fusion_.restart();
  };
  if (!camera_.poses[kPoses.from_robot]) {
    inputs.mount.reset();
    inputs.layout.reset();
  }
  follow_layout(inputs.layout);
  inputs.layout = used_layout_;

  Result result;
  try {
    latest_ = &optics_for(frame);
    result.report = search(frame, options.repeat);
  } catch (const InputError&) {
    take_turn();
    throw;
  }
  result.report.unusable_ids = inputs.excluded_ids = united(excluded_ids_, inputs.excluded_ids);
  if (pose_solver()) add_poses(result.report, inputs.excluded_ids);

  take_turn();
  if (!pose_solver()) return result;
  inputs.turn = fusion_.fuse(result.report, camera_.name, mount_for(frame, inputs.mount), inputs);
  result.inputs = std::move(inputs);
  return result;
}

std::string FrameProcessor::describe_backend() const {
  const Detector& detector = usual_.search.detector();
  return std::string("using the ") + backend_name(detector.backend()) +
         " back end: " + detector.backend_note();
}

std::optional<Mount> FrameProcessor::mount_for(const Frame& frame,
                                               const std::optional<SentMount>& sent) const {
  if (sent) {
    if (!sent->pose) return std::nullopt;
    const auto [shift_m, turn_deg] =
        camera_.values.find(kCamera.mount_sigma)
            .value_or(PoseSigma{camera_.poses[kPoses.mount_sigma_m],
                                camera_.poses[kPoses.mount_sigma_deg]});
    const PoseSigma sigma = {std::hypot(shift_m, sent->sigma.shift_m),
                             std::hypot(turn_deg, sent->sigma.turn_deg)};
    return Mount{*sent->pose, clamped(sigma), sent->moves};
  }
  if (mount_ || !frame.peer_result || !frame.peer_result->origin.mount) return mount_;
  return Mount{*frame.peer_result->origin.mount, frame.peer_result->origin.mount_sigma};
}

PoseSolver FrameProcessor::solver_for(const Lens& lens) const {
  PoseOptions options = pose_options(camera_.poses, lens);
  if (used_layout_) {
    if (options.tag_sizes.empty()) options.tag_sizes = {{usual_tag_size_m(options.layout)}};
    options.layout = *used_layout_;
  }
  return PoseSolver(options);
}

void FrameProcessor::follow_layout(const std::shared_ptr<const Layout>& sent) try {
  if (sent == sent_layout_) return;
  sent_layout_ = used_layout_ = sent;
  renew_solvers();
} catch (const InputError& error) {
  log_warning(camera_.name + ": the robot's layout is not used: " + error.what());
  used_layout_ = nullptr;
  renew_solvers();
}

void FrameProcessor::renew_solvers() {
  usual_.solver = usual_.lens ? std::optional(solver_for(*usual_.lens)) : std::nullopt;
  usual_.unmirrored_lens.reset();
  latest_ = &usual_;
  others_.clear();
}

FrameProcessor::Optics& FrameProcessor::optics_for(const Frame& frame) {
  if (!camera_.takes_lens_from_frames || frame.lens == usual_.lens) return usual_;
  const auto known = std::ranges::find(others_, frame.lens, &Optics::lens);
  if (known != others_.end()) return *known;
  latest_ = &usual_;
  if (others_.size() == kMaxCameras) others_.pop_front();
  CameraSettings camera = camera_;
  camera.calibration = frame.lens ? std::optional(Calibration{*frame.lens, {}}) : std::nullopt;
  Optics& optics = others_.emplace_back(camera);
  if (frame.lens) optics.solver = solver_for(*frame.lens);
  return optics;
}

FrameReport FrameProcessor::search(const Frame& frame, int repeat) {
  const FrameSize size = latest_->search.size_of(frame);
  FrameReport report = {.source = frame.origin,
                        .frame = frame.index,
                        .capture_ns = frame.time.count(),
                        .width = size.width,
                        .height = size.height,
                        .backend = detector().backend(),
                        .result = {},
                        .topic = frame.topic};
  report.is_mirrored = camera_.values[kDetector.mirrored];
  if (latest_->lens) report.lens = lens_for(size, frame.origin);
  if (frame.peer_result) {
    const FrameReport& found = frame.peer_result->report;
    report.result = found.result;
    report.is_mirrored = found.is_mirrored;
    report.backend = found.backend;
    report.detect_ms = found.detect_ms;
    return report;
  }
  try {
    latest_->search.search(frame, repeat, report);
  } catch (const std::bad_alloc&) {
    throw BadFrame(frame.describe(out_of_memory_for(size.width, size.height)));
  } catch (const GpuError& error) {
    throw GpuError(
        frame.describe(error.what() + (" (" + size_text(size.width, size.height)) + " pixels)"));
  }
  return report;
}

Lens FrameProcessor::lens_for(FrameSize size, const std::string& origin) {
  const Lens& calibrated = *latest_->lens;
  const Lens lens = lens_for_frame(calibrated, size.width, size.height);
  if (std::exchange(last_size_, size) != size && lens != calibrated && calibrated.width != 0) {
    log_warning(origin + ": the calibration is for " +
                size_text(calibrated.width, calibrated.height) + " pixels, and is rescaled to " +
                size_text(size.width, size.height) +
                "; that is wrong if the camera crops in either mode");
  }
  return lens;
}

void FrameProcessor::add_poses(FrameReport& report, std::span<const int> excluded_ids) {
  PoseSolver& solver = *latest_->solver;
  if (report.is_mirrored) {
    const FrameReport seen = unmirrored(report);
    if (latest_->unmirrored_lens != seen.lens) solver = solver_for(*seen.lens);
    latest_->unmirrored_lens = seen.lens;
    report.poses = solver.solve(seen.result.detections, report.width, report.height, excluded_ids);
  } else {
    report.poses =
        solver.solve(report.result.detections, report.width, report.height, excluded_ids);
  }
  for (std::size_t i = 0; i < report.poses.tags.size(); ++i) {
    const Detection& tag = report.result.detections[i];
    const bool has_failed = !report.poses.tags[i] && solver.tag_size_m(tag.family, tag.id);
    if (has_failed) report.unusable_ids.push_back(tag.id);
  }
}

}  // namespace tagd
