#include <gflags/gflags.h>

#include <optional>

#include "capture/path_source.h"
#include "cli/command.h"
#include "cli/detector_flags.h"
#include "cli/log.h"
#include "cli/picture_folder.h"
#include "cli/progress_bar.h"
#include "daemon/timed_search.h"
#include "publish/json_lines_output.h"
#include "render/annotate.h"

DEFINE_string(annotate, "", "A folder for a picture of each frame, with outlines and ids.");
DEFINE_string(debug_stages, "", "A folder for a picture of each stage of each frame's search.");
DEFINE_int32(repeat, 1,
             "How often to search each frame, 1 (default) to 1000000; detect_ms is the median.");

namespace tagd {
namespace {

constexpr int kMaxRepeat = 1'000'000;

/// The pictures that the flags ask for.
class Pictures {
 public:
  Pictures() {
    if (!FLAGS_annotate.empty()) annotated_.emplace("annotate", FLAGS_annotate);
    if (!FLAGS_debug_stages.empty()) stages_.emplace("debug_stages", FLAGS_debug_stages);
  }

  void save(const Frame& frame, std::span<const Detection> detections, Detector& detector) {
    if (annotated_) {
      const RgbImage picture = annotate(frame.view, detections);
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
  Detector detector = make_detector(detector_options_from_flags());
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
  std::int64_t frames = 0;
  std::int64_t tags = 0;
  while (const std::optional<Frame> frame = next_readable(*source, on_bad_input)) {
    const FrameReport report = timed_search(detector, *frame, FLAGS_repeat);
    bar.hide();
    output.publish(report);
    tags += std::ssize(report.result.detections);
    bar.show(source->progress(), ++frames, tags);
    pictures.save(*frame, report.result.detections, detector);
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
          .flags = with_common_flags({"annotate", "debug_stages", "repeat"}),
          .run = detect};
}

}  // namespace tagd
