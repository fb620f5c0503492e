#include <cstdio>

#include "base/clock.h"
#include "base/log.h"
#include "base/text.h"
#include "calibrate/survey/survey.h"
#include "cli/config_flag.h"
#include "cli/survey/survey_folder.h"
#include "cli/survey/survey_reader.h"
#include "formats/odometry/odometry_file.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/settings/pose_table.h"
#include "pipeline/settings/service_table.h"
#include "service/settings/load_settings.h"

namespace tagd {
namespace {

struct SurveyTable : SettingTable {
  Setting<std::filesystem::path> out =
      flag("out", a_path("a folder"), kUnset,
           "Where the new settings, layout, calibrations and report go.");
  Setting<std::filesystem::path> odometry =
      flag("odometry", a_path("a CSV file or a WPILib log"), otherwise("what the recording holds"),
           "The robot's odometry.");
  Setting<std::string> odometry_entry =
      flag("odometry_entry", a_text("a name"), otherwise("the one that looks like odometry"),
           "Which of a WPILib log's poses to take.");
  Setting<std::int64_t> origin = flag(
      "origin", an_integer(0, 1'000'000), otherwise("the layout's frame, or else the lowest id"),
      "The tag that is the map's origin, or that keeps its place in the layout.");
};

const SurveyTable kSurvey;

Rows hand_held_rows() {
  return {&kCamera.calibration, &kCamera.calibration_camera, &kReplay.topic};
}

Settings robot_settings(const Arguments& arguments, const std::filesystem::path& file) {
  arguments.refuse(hand_held_rows(),
                   "is for a hand-held camera; with --config, put it in that file");
  Settings settings = load_replay_settings(file, arguments.flags, arguments.operands);
  if (!settings.poses.has(kPoses.layout))
    throw UsageError(
        "a robot's survey needs a layout; without --config, a hand-held one can make it");
  return settings;
}

Settings hand_held_settings(const Arguments& arguments) {
  arguments.refuse({&kSurvey.odometry}, "is for a robot, and needs --config");
  if (arguments.operands.empty())
    throw UsageError("no input; give --config, or name photos or a video");
  Settings settings = settings_for_inputs(arguments.flags, arguments.operands);
  settings.flags = arguments.flags;
  if (!settings.poses.has(kPoses.tag_size) && !settings.poses.has(kPoses.layout))
    throw UsageError("a hand-held survey needs --calibration and --tag_size");
  return settings;
}

Odometry given_odometry(const SettingValues& flags) {
  if (!flags.has(kSurvey.odometry)) return {};
  OdometryFile file = read_odometry(flags[kSurvey.odometry], flags[kSurvey.odometry_entry]);
  for (const std::string& warning : file.warnings) log_warning(warning);
  return std::move(file.samples);
}

void summarise(const SurveyResult& result, const std::filesystem::path& folder) {
  for (const auto* sentences : {&result.warnings, &result.unobservable}) {
    for (const std::string& sentence : *sentences) log_warning(sentence);
  }
  std::printf("The layout has %zu tags. Frames used: %zu, which fit to %.3f pixels.\nSee %s\n",
              result.tags.size(), result.places_m.size(), result.error_px,
              (folder / "report.html").c_str());
}

int run_survey(const Arguments& arguments) {
  require_survey();
  const SettingValues flags = arguments.values_of(joined({kConfig.rows, kSurvey.rows}));
  if (!flags.has(kSurvey.out)) throw UsageError("give --out, the folder for the results");
  if (!flags.has(kSurvey.odometry)) arguments.refuse({&kSurvey.odometry_entry}, "needs --odometry");
  const Settings settings = flags.has(kConfig.file) ? robot_settings(arguments, flags[kConfig.file])
                                                    : hand_held_settings(arguments);
  if (std::ranges::none_of(settings.cameras, [](const CameraSettings& camera) {
        return camera.calibration.has_value();
      }))
    throw UsageError("a survey needs a camera with a calibration");
  for (const std::string& warning : settings.warnings) log_warning(warning);
  const SurveyFolder folder(flags[kSurvey.out], settings, flags[kSurvey.odometry]);
  Odometry odometry = given_odometry(flags);

  ProgressBar bar;
  SurveyReading reading = read_for_survey(settings, bar);
  reading.input.given_odometry = std::move(odometry);
  if (flags.has(kSurvey.origin)) reading.input.origin_id = static_cast<int>(flags[kSurvey.origin]);
  const std::chrono::nanoseconds start = monotonic_now();
  const SurveyResult result =
      survey(reading.input, [&](double share) { bar.show(share, "adjusting"); });
  bar.hide();
  log_debug("the adjustment took " + with_decimals(to_ms(monotonic_now() - start) / 1e3, 1) + " s");

  folder.write(result, reading.jpegs);
  summarise(result, flags[kSurvey.out]);
  return reading.has_bad_input ? kExitFailure : kExitSuccess;
}

}  // namespace

Command survey_command() {
  return {.name = "survey",
          .operands = " --out=FOLDER [INPUT]...",
          .summary = "Measure a robot's mounts, clocks and field, or map tags by hand.",
          .details =
              "With --config, the inputs are recordings of a lap, and it measures each camera's "
              "mount, time offset and lens, and each tag's place. Without, they are photos or a "
              "video from one hand-held camera, and it maps the tags. The folder gets files that "
              "are ready to use, and a report. No input is changed.",
          .rows = joined({kConfig.rows,
                          kSurvey.rows,
                          hand_held_rows(),
                          kDetector.rows,
                          {&kPoses.tag_size, &kPoses.layout, &kPoses.field_size,
                           &kPoses.exclude_tags, &kPoses.on_floor, &kPoses.lens_sigma_percent,
                           &kPoses.layout_sigma_m, &kPoses.layout_sigma_deg, &kPoses.mount_sigma_m,
                           &kPoses.mount_sigma_deg, &kService.log_level}}),
          .run = run_survey};
}

}  // namespace tagd
