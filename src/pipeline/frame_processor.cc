#include "pipeline/frame_processor.h"

#include <algorithm>

#include "base/clock.h"
#include "base/log.h"
#include "pipeline/robot_inputs.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/settings/pose_table.h"

namespace tagd {
namespace {

Detector detector_for(const CameraSettings& camera) try {
  DetectorOptions options = detector_options(camera.values);
  if (camera.calibration) options.lens = camera.calibration->lens;
  return Detector(options);
} catch (const GpuError& error) {
  const bool is_flag = camera.values.origin(kDetector.backend) == Origin::kFlag;
  throw GpuError((is_flag ? "--" : camera.name + ": ") + "backend=cuda: " + error.what());
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::string size_text(int width, int height) {
  return std::to_string(width) + " x " + std::to_string(height);
}

}  // namespace

std::optional<PoseSolver> pose_solver_for(const CameraSettings& camera) {
  const bool has_layout = !camera.poses[kPoses.layout].tags.empty();
  if (camera.values.has(kCamera.mount) && !(camera.calibration && has_layout)) {
    throw InputError("a mount needs a calibration and a layout");
  }
  if (!camera.calibration) return std::nullopt;
  return PoseSolver(pose_options(camera.poses, camera.calibration->lens));
}

FrameProcessor::FrameProcessor(const CameraSettings& camera, Fusion& fusion)
    : fusion_(fusion),
      name_(camera.name),
      calibration_(camera.calibration),
      detector_(detector_for(camera)),
      pool_(std::bind_front(&Detector::allocate_frame, &detector_)) {
  apply(camera);
}

void FrameProcessor::apply(const CameraSettings& camera) {
  solver_ = pose_solver_for(camera);
  mount_ = camera.values.find(kCamera.mount);
  excluded_ids_ = camera.poses[kPoses.exclude_tags];
}

FrameProcessor::Result FrameProcessor::process(const Frame& frame, PoseInputs inputs,
                                               const Options& options) {
  const auto take_turn = [&] {
    if (options.wait_for_turn) options.wait_for_turn();
    if (frame.starts_run) fusion_.restart();
  };
  Result result;
  try {
    result.report = search(frame, options.repeat);
  } catch (const InputError&) {
    take_turn();
    throw;
  }
  result.report.unusable_ids = inputs.excluded_ids = united(excluded_ids_, inputs.excluded_ids);
  if (solver_) add_poses(result.report, inputs.excluded_ids);

  take_turn();
  if (!solver_) return result;
  inputs.turn = fusion_.fuse(result.report, name_, mount_, inputs.heading);
  result.inputs = std::move(inputs);
  return result;
}

std::string FrameProcessor::describe_backend() const {
  return std::string("using the ") + backend_name(detector_.backend()) +
         " back end: " + detector_.backend_note();
}

FrameReport FrameProcessor::search(const Frame& frame, int repeat) {
  const FrameBuffer& buffer = *frame.buffer;
  const bool stays_on_device = buffer.on_device() && detector_.backend() == Backend::kCuda;
  const FrameView& view = stays_on_device ? *buffer.on_device() : buffer.on_host(pool_).view;
  FrameReport report = {.source = frame.origin,
                        .frame = frame.index,
                        .capture_ns = frame.time.count(),
                        .width = view.width,
                        .height = view.height,
                        .backend = detector_.backend(),
                        .result = {},
                        .topic = frame.topic,
                        .decode_ms = to_ms(buffer.decode_time())};
  if (calibration_) report.lens = lens_for(view, frame.origin);
  std::vector<double> times_ms;
  for (int run = 0; run < repeat; ++run) {
    const std::chrono::nanoseconds start = monotonic_now();
    const DetectionResult& result = detector_.detect(view);
    times_ms.push_back(to_ms(monotonic_now() - start));
    if (run == 0) report.result = result;
  }
  report.detect_ms = median(std::move(times_ms));
  return report;
}

Lens FrameProcessor::lens_for(const FrameView& view, const std::string& origin) {
  const Lens& calibrated = calibration_->lens;
  const Lens lens = lens_for_frame(calibrated, view.width, view.height);
  const std::pair size(view.width, view.height);
  if (std::exchange(last_size_, size) != size && lens != calibrated && calibrated.width != 0) {
    log_warning(origin + ": the calibration is for " +
                size_text(calibrated.width, calibrated.height) + " pixels, and is rescaled to " +
                size_text(view.width, view.height) +
                "; that is wrong if the camera crops in either mode");
  }
  return lens;
}

void FrameProcessor::add_poses(FrameReport& report, std::span<const int> excluded_ids) {
  report.poses =
      solver_->solve(report.result.detections, report.width, report.height, excluded_ids);
  for (std::size_t i = 0; i < report.poses.tags.size(); ++i) {
    const Detection& tag = report.result.detections[i];
    const bool has_failed = !report.poses.tags[i] && solver_->tag_size_m(tag.family, tag.id);
    if (has_failed) report.unusable_ids.push_back(tag.id);
  }
}

}  // namespace tagd
