#include <gflags/gflags.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "cli/command.h"
#include "cli/detector_flags.h"
#include "cli/log.h"
#include "cli/picture_folder.h"
#include "cli/pose_flags.h"
#include "cli/progress_bar.h"
#include "cli/settings_flags.h"
#include "draw/annotate.h"
#include "formats/recording/pose_inputs.h"
#include "formats/result/json_report.h"
#include "outputs/jsonl/line_writer.h"
#include "pipeline/frame_processor.h"
#include "pipeline/playlist.h"
#include "pipeline/timed_search.h"

DEFINE_string(annotate, "", "A folder for a picture of each frame, with outlines, ids and axes.");
DEFINE_string(debug_stages, "", "A folder for a picture of each stage of each frame's search.");
DEFINE_int32(repeat, 1,
             "How often to search each frame, 1 (default) to 1000000; detect_ms is the median.");

namespace tagd {
namespace {

constexpr int kMaxRepeat = 1'000'000;

/// The poses that the flags ask for. All inputs are taken to come from one camera.
class Poses {
 public:
  Poses() try : camera_(settings_, geometry_), robot_(settings_.robot) {
    if (!geometry_.calibration &&
        (!settings_.tag_sizes.empty() || !settings_.layout.tags.empty())) {
      throw UsageError("--tag_size and --layout need --calibration");
    }
    for (const std::string& warning : settings_.layout.warnings) log_warning(warning);
  } catch (const InputError& error) {
    throw UsageError(error.what());
  }

  /// Throws InputError if the calibration does not suit the frame.
  void check(const Frame& frame) {
    camera_.note_frame_size(frame.view.width, frame.view.height);
    for (const std::string& warning : camera_.take_warnings()) log_warning(warning);
  }

  void add_to(FrameReport& report, const Frame& frame) {
    PoseInputs inputs = parse_pose_inputs(frame.pose_inputs).value_or(PoseInputs{});
    std::ranges::copy(settings_.excluded_ids, std::back_inserter(inputs.excluded_ids));
    camera_.add_poses(report, inputs.excluded_ids);
    if (!geometry_.mount) return;
    if (report.frame == 0) robot_ = RobotSolver(settings_.robot);  // Time starts again.
    report.robot_pose =
        robot_.solve({"camera", *geometry_.mount, report.capture_ns, inputs.heading}, report.poses);
  }

  [[nodiscard]] const CameraPoser& camera() const { return camera_; }

 private:
  PoseSettings settings_ = pose_settings_of(given_flags(with_pose_flags({})));
  CameraGeometry geometry_ = geometry_of(given_flags(with_pose_flags({})));
  CameraPoser camera_;
  RobotSolver robot_;
};

/// The pictures that the flags ask for.
class Pictures {
 public:
  Pictures() {
    if (!FLAGS_annotate.empty()) annotated_.emplace("annotate", FLAGS_annotate);
    if (!FLAGS_debug_stages.empty()) stages_.emplace("debug_stages", FLAGS_debug_stages);
  }

  void save(const Frame& frame, const FrameReport& report, Detector& detector,
            const CameraPoser& poser) {
    if (annotated_) {
      RgbImage picture = annotate(frame.view, report.result.detections);
      poser.draw_axes(picture, report);
      annotated_->save(frame, "tags", picture.width, picture.height, picture.pixels.data());
    }
    if (stages_) {
      for (const StagePicture& stage : detector.draw_stages(frame.view)) {
        stages_->save(frame, stage.name, stage.width, stage.height, stage.rgb.data());
      }
    }
  }

 private:
  std::optional<PictureFolder> annotated_;
  std::optional<PictureFolder> stages_;
};

int detect(std::span<const std::string> inputs) {
  if (inputs.empty()) throw UsageError("no input; name an image, a video or a folder");
  if (FLAGS_repeat < 1 || FLAGS_repeat > kMaxRepeat) {
    throw UsageError("--repeat: " + std::to_string(FLAGS_repeat) + " is not from 1 to " +
                     std::to_string(kMaxRepeat));
  }
  JsonLinesOutput output(JsonLinesOutput::kStandardOutput);
  DetectorOptions options = detector_options_from_flags();
  Poses poses;
  if (const auto& calibration = poses.camera().geometry().calibration)
    options.lens = calibration->lens;
  Detector detector = make_detector(options);
  FramePool pool = frame_pool_for(detector);
  const std::unique_ptr<FrameSource> source = open_paths({inputs.begin(), inputs.end()}, pool);
  Pictures pictures;
  ProgressBar bar;

  int status = kExitSuccess;
  const auto on_bad_input = [&](const InputError& error) {
    bar.hide();
    log_error(error.what());
    status = kExitFailure;
  };
  std::string refused_origin;
  std::int64_t frames = 0;
  std::int64_t tags = 0;
  while (const std::optional<Frame> frame = next_readable(*source, on_bad_input)) {
    try {
      poses.check(*frame);
    } catch (const InputError& error) {
      if (std::exchange(refused_origin, frame->origin) == frame->origin) continue;
      on_bad_input(InputError(frame->origin + ": " + error.what()));
      continue;
    }
    FrameReport report = timed_search(detector, *frame, FLAGS_repeat);
    poses.add_to(report, *frame);
    bar.hide();
    output.publish(JsonLine(to_json(report)));
    tags += std::ssize(report.result.detections);
    bar.show(source->progress(), ++frames, tags);
    pictures.save(*frame, report, detector, poses.camera());
  }
  bar.hide();
  log_debug("frames: " + std::to_string(frames) + ", tags: " + std::to_string(tags));
  return status;
}

}  // namespace

Command detect_command() {
  return {.name = "detect",
          .operands = " INPUT...",
          .summary = "Find the tags in images, videos and folders.",
          .details =
              "Each frame gives a JSON line on standard output. An input that cannot be read is "
              "reported and passed over, and the status is then 1.",
          .flags = with_common_flags(with_pose_flags({"annotate", "debug_stages", "repeat"})),
          .run = detect};
}

}  // namespace tagd
