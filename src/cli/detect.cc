#include <bit>
#include <deque>
#include <set>

#include "base/log.h"
#include "cli/config_flag.h"
#include "cli/picture_folder.h"
#include "cli/progress_bar.h"
#include "draw/annotate.h"
#include "formats/result/json_report.h"
#include "outputs/jsonl/line_writer.h"
#include "pipeline/frame_processor.h"
#include "pipeline/no_tag_hint.h"
#include "pipeline/replay.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/settings/pose_table.h"
#include "pipeline/settings/service_table.h"
#include "service/settings/load_settings.h"

namespace tagd {
namespace {

struct DetectTable : SettingTable {
  Setting<std::filesystem::path> annotate =
      flag("annotate", a_path("a folder"), kUnset,
           "Saves a picture of each frame, with outlines, ids and axes.");
  Setting<std::filesystem::path> debug_stages =
      flag("debug_stages", a_path("a folder"), kUnset,
           "Saves a picture of each stage of each frame's search.");
  Setting<std::int64_t> repeat =
      flag("repeat", an_integer(1, 1'000'000), usually("1"),
           "How often to decode and search each frame. The times are the medians.");
};

const DetectTable kDetect;

/// The pictures that the flags ask for.
class Pictures {
 public:
  explicit Pictures(const SettingValues& flags) {
    if (flags.has(kDetect.annotate)) annotated_.emplace("annotate", flags[kDetect.annotate]);
    if (flags.has(kDetect.debug_stages))
      stages_.emplace("debug_stages", flags[kDetect.debug_stages]);
  }

  void save(const Frame& frame, const FrameReport& report, FrameProcessor& processor) {
    if (!annotated_ && !stages_) return;
    const FrameView& view = frame.buffer->on_host(processor.pool()).view;
    if (annotated_) {
      RgbImage picture = annotate(view, report.result.detections);
      for (std::size_t i = 0; i < report.result.detections.size(); ++i) {
        const Detection& tag = report.result.detections[i];
        if (const TagPose* pose = report.pose_of(i); pose && !report.is_mirrored) {
          draw_axes(picture, *report.lens, pose->pose,
                    *processor.pose_solver()->tag_size_m(tag.family, tag.id));
        }
      }
      annotated_->save(frame, "tags", picture.width, picture.height, picture.pixels.data());
    }
    if (stages_) {
      for (const StagePicture& stage : processor.detector().draw_stages(view)) {
        stages_->save(frame, stage.name, stage.width, stage.height, stage.rgb.data());
      }
    }
  }

 private:
  std::optional<PictureFolder> annotated_;
  std::optional<PictureFolder> stages_;
};

/// Plays the cameras of the settings through their processors, onto standard output.
class Player {
 public:
  /// Without a settings file, all inputs are taken to come from one camera.
  Player(Settings settings, const SettingValues& flags)
      : settings_(std::move(settings)),
        repeat_(static_cast<int>(flags[kDetect.repeat])),
        pictures_(flags) {
    fusion_.apply(settings_.poses);
    for (const CameraSettings& camera : settings_.cameras) {
      FrameProcessor& processor = processors_.emplace_back(camera, fusion_);
      log_info((settings_.file.empty() ? "" : camera.name + ": ") + processor.describe_backend());
      replay_.add(camera, processor.pool());
    }
  }

  /// Returns the exit status.
  int play() {
    const auto on_bad_input = [this](std::size_t, const InputError& error) {
      complain(error.what());
    };
    while (std::optional<Replay::Item> item = replay_.next(on_bad_input)) {
      auto& [camera, frame] = *item;
      const CameraSettings& settings = settings_.cameras[camera];
      if (!settings_.file.empty() || settings.values.has(kCamera.name))
        frame.origin = settings.name;
      if (settings_.file.empty()) frame.starts_run = frame.starts_run || frame.index == 0;
      try {
        process(frame, camera);
      } catch (const BadFrame& error) {
        complain(error.what());
      } catch (const InputError& error) {
        // The lens does not suit the frame, nor will it suit the rest of that file.
        if (refused_origins_.insert(frame.origin).second)
          complain(frame.origin + ": " + error.what());
      }
    }
    bar_.hide();
    for (std::size_t camera = 0; camera < searches_.size(); ++camera) explain_no_tags(camera);
    log_debug("frames: " + std::to_string(frames_) + ", tags: " + std::to_string(tags_));
    return status_;
  }

 private:
  /// What a camera has found so far.
  struct Search {
    bool has_tags = false;
    std::int64_t frames = 0;
    std::deque<Frame> samples = {};  ///< While it has no tags: a few, from all through the run.
  };

  static void note(Search& search, const Frame& frame, const FrameReport& report) {
    constexpr std::size_t kMaxSamples = 3;
    search.has_tags = search.has_tags || !report.result.detections.empty();
    if (std::has_single_bit(static_cast<std::uint64_t>(++search.frames)))
      search.samples.push_front(frame);
    search.samples.resize(search.has_tags ? 0 : std::min(search.samples.size(), kMaxSamples));
  }

  void explain_no_tags(std::size_t camera) {
    for (const Frame& frame : searches_[camera].samples) {
      const std::string hint = no_tag_hint(frame.on_host(processors_[camera].pool()).view,
                                           detector_options(settings_.cameras[camera].values));
      if (!hint.empty()) return log_warning(frame.origin + ": " + hint);
    }
  }

  void process(const Frame& frame, std::size_t camera) {
    FrameProcessor& processor = processors_[camera];
    const PoseInputs inputs = frame.recorded_inputs.value_or(PoseInputs{});
    const FrameReport report = processor.process(frame, inputs, {.repeat = repeat_}).report;
    bar_.hide();
    output_.write(QueuedLine(to_json(report)));
    for (const std::string& news : fusion_.take_news()) log_warning(news);
    note(searches_[camera], frame, report);
    tags_ += std::ssize(report.result.detections);
    bar_.show(replay_.progress(), ++frames_, tags_);
    pictures_.save(frame, report, processor);
  }

  void complain(const std::string& problem) {
    bar_.hide();
    log_error(problem);
    status_ = kExitFailure;
  }

  const Settings settings_;
  const int repeat_;
  LineWriter output_{LineWriter::kStandardOutput};
  Pictures pictures_;
  ProgressBar bar_;
  Fusion fusion_;
  std::deque<FrameProcessor> processors_;
  Replay replay_;
  std::vector<Search> searches_{settings_.cameras.size()};
  std::set<std::string> refused_origins_;
  std::int64_t frames_ = 0;
  std::int64_t tags_ = 0;
  int status_ = kExitSuccess;
};

int detect(const Arguments& arguments) {
  const SettingValues flags = arguments.values_of(joined({kConfig.rows, kDetect.rows}));
  if (!flags.has(kConfig.file) && arguments.operands.empty()) {
    throw UsageError("no input; name an image, a video or a folder");
  }
  Settings settings =
      flags.has(kConfig.file)
          ? load_replay_settings(flags[kConfig.file], arguments.flags, arguments.operands)
          : settings_for_inputs(arguments.flags, arguments.operands);
  for (const std::string& warning : settings.warnings) log_warning(warning);
  return Player(std::move(settings), flags).play();
}

}  // namespace

Command detect_command() {
  return {
      .name = "detect",
      .operands = " [INPUT]...",
      .summary = "Find the tags in images, videos, recordings and folders.",
      .details =
          "Each frame gives a JSON line on standard output. With --config, each camera of the file "
          "plays its own frames from the inputs, or without any from its source; they are fused as "
          "by 'tagd run', and nothing is sent anywhere. The input - is standard input. An input "
          "that cannot be read is reported and passed over, and the status is then 1.",
      .rows = joined({kConfig.rows,
                      {&kCamera.name, &kReplay.topic},
                      kDetect.rows,
                      kDetector.rows,
                      {&kCamera.calibration, &kCamera.calibration_camera, &kCamera.mount,
                       &kCamera.mount_sigma, &kCamera.time_offset_ms},
                      kPoses.rows,
                      {&kService.log_level}}),
      .run = detect};
}

}  // namespace tagd
