#include "cli/survey/survey_reader.h"

#include <deque>
#include <set>

#include "base/log.h"
#include "formats/odometry/odometry_file.h"
#include "formats/result/mirror.h"
#include "pipeline/frame_processor.h"
#include "pipeline/replay.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/pose_table.h"
#include "service/dashboard/picture.h"

namespace tagd {
namespace {

/// For a camera whose mount was not typed at all.
constexpr PoseSigma kAnywhereOnARobot = {1, 20};

/// The usual sigmas are for live poses, and too tight for a survey. Only given ones count.
PoseSigma given_or(const PoseSigma& loose, const SettingValues& poses,
                   const Setting<double>& shift_m, const Setting<double>& turn_deg) {
  return {poses.find(shift_m).value_or(loose.shift_m),
          poses.find(turn_deg).value_or(loose.turn_deg)};
}

/// Then the sigmas are an earlier survey's. To believe them might count the same frames twice.
bool is_surveyed(const SettingValues& poses) {
  return std::ranges::any_of(poses[kPoses.layout].tags,
                             [](const LayoutTag& tag) { return tag.sigma.has_value(); });
}

SurveyCamera survey_camera(const CameraSettings& camera) {
  const SettingValues& values = camera.values;
  SurveyCamera result = {.name = camera.name,
                         .lens = camera.calibration->lens,
                         .mount = values[kCamera.mount],
                         .time_offset_ms = values[kCamera.time_offset_ms]};
  result.mount_sigma =
      given_or(result.mount_sigma, camera.poses, kPoses.mount_sigma_m, kPoses.mount_sigma_deg);
  if (values.has(kCamera.mount_sigma) && !is_surveyed(camera.poses))
    result.mount_sigma = values[kCamera.mount_sigma];
  if (!values.has(kCamera.mount)) result.mount_sigma = kAnywhereOnARobot;
  return result;
}

class Reader {
 public:
  Reader(const Settings& settings, ProgressBar& bar) : bar_(bar) {
    const SettingValues& poses = settings.poses;
    SurveyInput& input = reading_.input;
    input.is_robot = !settings.file.empty();
    input.layout = poses[kPoses.layout];
    input.layout_sigma =
        given_or(input.layout_sigma, poses, kPoses.layout_sigma_m, kPoses.layout_sigma_deg);
    if (!is_surveyed(poses) || poses.origin(kPoses.lens_sigma_percent) == Origin::kFlag)
      input.lens_sigma_percent = poses.find(kPoses.lens_sigma_percent);
    input.on_floor = poses[kPoses.on_floor];
    for (const CameraSettings& camera : settings.cameras) add_camera(camera);
    reading_.jpegs.resize(cameras_.size());
  }

  SurveyReading read() && {
    const auto on_bad_input = [this](std::size_t, const InputError& error) {
      complain(error.what());
    };
    while (const std::optional<Replay::Item> item = replay_.next(on_bad_input)) {
      keep_odometry(item->frame);
      try {
        take(item->camera, item->frame);
      } catch (const BadFrame& error) {
        complain(error.what());
      } catch (const InputError& error) {
        if (refused_files_.insert(item->frame.file).second)
          complain(item->frame.file + ": " + error.what());
      }
    }
    if (frames_ == 0 && reading_.has_bad_input)
      throw InputError("no frame could be used; the errors above say why");
    reading_.input.frames = collector_.take();
    return std::move(reading_);
  }

 private:
  struct Camera {
    Camera(const CameraSettings& settings, Fusion& fusion) : processor(settings, fusion) {}

    FrameProcessor processor;
    bool has_frames = false;
    std::size_t tags_in_picture = 0;
  };

  void add_camera(CameraSettings camera) {
    if (!camera.calibration)
      return log_warning(camera.name + ": it has no calibration, and is not surveyed");
    reading_.input.cameras.push_back(survey_camera(camera));
    camera.values.imply(kCamera.time_offset_ms, 0);  // Whatever the recording was made with.
    replay_.add(camera, cameras_.emplace_back(camera, fusion_).processor.pool());
  }

  void take(std::size_t index, const Frame& frame) {
    const std::optional<PoseInputs>& inputs = frame.recorded_inputs;
    if (inputs && inputs->mount && inputs->mount->moves)
      throw InputError("the frames of a camera whose mount moves are left out");
    Camera& camera = cameras_[index];
    const FrameReport report = unmirrored(camera.processor.process(frame, {}, {}).report);
    tags_ += std::ssize(report.result.detections);
    bar_.show(replay_.progress(), ++frames_, tags_);
    Lens& lens = reading_.input.cameras[index].lens;
    if (report.lens && !std::exchange(camera.has_frames, true)) lens = *report.lens;
    if (report.lens != lens)
      throw InputError("its frames have another size or lens than the first, and are left out");
    collector_.add(index, frame.run, report, *camera.processor.pose_solver());

    if (report.result.detections.size() <= camera.tags_in_picture) return;
    camera.tags_in_picture = report.result.detections.size();
    std::vector<std::uint8_t> storage;
    reading_.jpegs[index] =
        shrunk_jpeg(gray_of(frame.on_host(camera.processor.pool()).view, storage),
                    preview_scale(report.width, report.height));
  }

  /// Every camera's frames bring all samples.
  void keep_odometry(const Frame& frame) {
    for (const OdometrySample& sample : frame.odometry) {
      Odometry& kept = reading_.input.recorded_odometry[frame.run];
      if ((kept.empty() || sample.time > kept.back().time) &&
          samples_++ < OdometryFile::kMaxSamples)
        kept.push_back(sample);
    }
  }

  void complain(const std::string& problem) {
    bar_.hide();
    log_error(problem);
    reading_.has_bad_input = true;
  }

  ProgressBar& bar_;
  SurveyReading reading_;
  Fusion fusion_;
  std::deque<Camera> cameras_;
  Replay replay_;
  FrameCollector collector_;
  std::set<std::string> refused_files_;
  std::int64_t frames_ = 0;
  std::int64_t tags_ = 0;
  std::size_t samples_ = 0;
};

}  // namespace

SurveyReading read_for_survey(const Settings& settings, ProgressBar& bar) {
  return Reader(settings, bar).read();
}

}  // namespace tagd
