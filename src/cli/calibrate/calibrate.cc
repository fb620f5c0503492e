#include "cli/calibrate/calibrate.h"

#include <algorithm>

#include "base/log.h"
#include "base/signals.h"
#include "calibrate/lens/calibrator.h"
#include "calibrate/lens/fit_picture.h"
#include "calibrate/lens/verdict.h"
#include "cli/board_flags.h"
#include "cli/output_file.h"
#include "cli/progress_bar.h"
#include "formats/image/png_encoder.h"
#include "pipeline/live_camera.h"
#include "pipeline/replay.h"
#include "pipeline/settings/camera_table.h"
#include "service/settings/load_settings.h"
#include "sources/v4l2/v4l2_table.h"
#include "tagd/calibration.h"

namespace tagd {
namespace {

/// Longer than the daemon's, since here the camera is not opened again.
constexpr std::int64_t kHungAfterMs = 5000;

std::string name_of(const Frame& frame) {
  return frame.origin + (frame.index > 0 ? ", frame " + std::to_string(frame.index) : "");
}

std::string progress_of(const Calibrator& calibrator) {
  return "views: " + std::to_string(calibrator.view_count()) +
         "  coverage: " + std::to_string(calibrator.coverage().percent()) + "%";
}

void read_files(const Flags& flags, std::span<const std::string> inputs, Calibrator& calibrator) {
  PixelPool pool;
  Replay replay;
  replay.add(settings_for_inputs(flags, inputs).cameras.front(), pool);
  ProgressBar bar;
  const auto on_bad_input = [&](std::size_t, const InputError& error) {
    bar.hide();
    log_warning(error.what());
  };
  while (const std::optional<Replay::Item> item = replay.next(on_bad_input)) {
    try {
      calibrator.add(item->frame.on_host(pool).view, name_of(item->frame));
    } catch (const BadFrame& error) {
      on_bad_input(0, error);
    }
    bar.show(replay.progress(), progress_of(calibrator));
  }
}

void read_camera(Flags flags, const std::string& source, Calibrator& calibrator) {
  flags["source"] = source;
  flags["name"] = "camera";
  const auto settings = std::make_shared<CameraSettings>(load_settings({}, flags).cameras.front());
  settings->values.set(kLiveCamera.hung_after_ms, kHungAfterMs);
  settings->values.set(kLiveCamera.frozen_after_ms, 0);
  catch_signals();
  log_info("move the board slowly over the whole frame, tilting it; Ctrl-C ends early");

  PixelPool pool;
  CameraMonitor monitor(settings->name, "");
  LiveCamera camera(settings->name, pool, monitor,
                    [&](const Frame& frame) { frame.on_host(pool); });
  ProgressBar bar;
  try {
    // For a command, SIGHUP means that its terminal is gone.
    while (!is_stop_asked() && !take_reload_request() && !calibrator.has_enough()) {
      const std::optional<Frame> frame = camera.grab(settings);
      if (!frame) continue;
      const bool is_new = calibrator.add(frame->buffer->on_host(pool).view, name_of(*frame));
      const std::string progress = calibrator.advice() + "  " + progress_of(calibrator);
      if (is_new && !bar.is_on_terminal()) log_info(progress);
      bar.show(calibrator.share_of_enough(), progress);
    }
  } catch (const CameraError& error) {
    if (calibrator.view_count() == 0) throw;
    bar.hide();
    log_warning(std::string(error.what()) + "; going on with the views so far");
  }
}

/// `command` is noted in the file.
int report(const LensFit& fit, const std::string& command, bool keeps_poor, const OutputFile& file,
           const OutputFile& picture_file) {
  const LensVerdict verdict = judge(fit);
  std::vector<std::string> remarks = {command, summary_of(fit)};
  for (const std::string& name : fit.dropped_views) log_info("dropped, as it fits badly: " + name);
  log_info(summary_of(fit));
  for (const std::string& warning : verdict.warnings) {
    log_warning(warning);
    remarks.push_back("Warning: " + warning);
  }
  for (const std::string& fault : verdict.faults) {
    log_error(fault);
    remarks.push_back("NOT TO BE TRUSTED: " + fault);
  }

  if (verdict.faults.empty() || keeps_poor) {
    std::string comments;
    for (const std::string& remark : remarks) comments += "# " + remark + '\n';
    file.write(comments + to_yaml(fit.lens, file.path().stem().string()));
    log_info("wrote " + file.path().string());
  } else {
    log_error(file.path().string() + " was not written; --keep_poor writes it all the same");
  }
  const FitPicture picture = draw_fit(fit);
  picture_file.write(encode_rgb_png(picture.width, picture.height, picture.rgb.data()));
  log_info("coverage and errors are drawn in " + picture_file.path().string());
  return verdict.faults.empty() ? kExitSuccess : kExitFailure;
}

}  // namespace

int calibrate(const Arguments& arguments) {
  const std::vector<std::string>& inputs = arguments.operands;
  if (inputs.empty()) throw UsageError("no input; name a folder, a video or a camera");
  const bool is_live = std::ranges::any_of(inputs, [](const std::string& input) {
    const SourceKind* kind = kind_of_name(input);
    return kind != nullptr && kind->nature == SourceNature::kLive;
  });
  if (is_live && inputs.size() > 1) throw UsageError("a camera must be the only input");
  Flags camera_flags;
  for (const SettingRow* row :
       is_live ? joined({kSensor.rows, kV4l2.rows}) : calibrated_camera_rows()) {
    const auto flag = arguments.flags.find(row->flag);
    if (flag == arguments.flags.end()) continue;
    if (!is_live && row != &kReplay.topic)
      throw UsageError("--" + flag->first + " is for a camera under /dev");
    camera_flags.insert(*flag);
  }
  const SettingValues flags = arguments.values_of(joined({kBoard.rows, kCalibrate.rows}));
  const Board board = board_of(flags);
  Calibrator calibrator(board, flags[kCalibrate.model]);
  const OutputFile file(flags[kCalibrate.out], flags[kCalibrate.overwrite]);
  if (file.path().extension() != ".yaml" && file.path().extension() != ".yml") {
    throw UsageError("--out: the name must end in .yaml or .yml");
  }
  const OutputFile picture_file(
      std::filesystem::path(file.path()).replace_extension(".coverage.png"), true);

  log_info("looking for " + flags_of(board));
  is_live ? read_camera(camera_flags, inputs[0], calibrator)
          : read_files(camera_flags, inputs, calibrator);
  const std::string model =
      arguments.flags.contains("model") ? arguments.flags.at("model") : "standard";
  return report(calibrator.fit(), "tagd calibrate " + flags_of(board) + " --model=" + model,
                flags[kCalibrate.keep_poor], file, picture_file);
}

}  // namespace tagd
