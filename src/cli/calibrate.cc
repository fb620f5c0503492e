#include "cli/calibrate.h"

#include <gflags/gflags.h>

#include <algorithm>

#include "calibrate/lens/calibrator.h"
#include "calibrate/lens/fit_picture.h"
#include "calibrate/lens/verdict.h"
#include "cli/board_flags.h"
#include "cli/flags.h"
#include "cli/log.h"
#include "cli/output_file.h"
#include "pipeline/live_camera.h"
#include "pipeline/playlist.h"
#include "tagd/calibration.h"

#include "base/signals.h"
#include "cli/progress_bar.h"
#include "cli/settings_flags.h"
#include "formats/image/png_encoder.h"

DECLARE_string(model);
DECLARE_string(topic);
DECLARE_bool(keep_poor);

namespace tagd {
namespace {

const std::vector<std::string> kCameraFlags = {"format", "width",       "height",
                                               "fps",    "exposure_ms", "gain"};

FitModel model_from_flag() {
  using enum FitModel;
  return choose<FitModel>(
      "model", FLAGS_model,
      {{"standard", kStandard}, {"rational", kRational}, {"fisheye", kFisheye}});
}

std::string name_of(const Frame& frame) {
  return frame.origin + (frame.index > 0 ? ", frame " + std::to_string(frame.index) : "");
}

std::string progress_of(const Calibrator& calibrator) {
  return "views: " + std::to_string(calibrator.view_count()) +
         "  coverage: " + std::to_string(calibrator.coverage().percent()) + "%";
}

void read_files(std::span<const std::string> inputs, Calibrator& calibrator) {
  FramePool pool;
  const auto source = open_paths({inputs.begin(), inputs.end()}, pool, FLAGS_topic);
  ProgressBar bar;
  const auto on_bad_input = [&](const InputError& error) {
    bar.hide();
    log_warning(error.what());
  };
  while (const std::optional<Frame> frame = next_readable(*source, on_bad_input)) {
    calibrator.add(frame->view, name_of(*frame));
    bar.show(source->progress(), progress_of(calibrator));
  }
}

void read_camera(const std::string& source_name, Calibrator& calibrator) {
  Flags flags = given_flags(kCameraFlags);
  flags["source"] = source_name;
  std::unique_ptr<Camera> camera = open_camera(load_settings({}, flags).cameras.at(0).request);
  for (const std::string& warning : camera->facts().warnings) log_warning(warning);
  catch_signals();
  log_info("move the board slowly over the whole frame, tilting it; Ctrl-C ends early");

  FramePool pool;
  // For a command, SIGHUP means that its terminal is gone.
  const auto source =
      frames_of(std::move(camera), pool, [] { return is_stop_asked() || take_reload_request(); });
  ProgressBar bar;
  try {
    while (const std::optional<Frame> frame = source->next()) {
      const bool is_new = calibrator.add(frame->view, name_of(*frame));
      const std::string progress = calibrator.advice() + "  " + progress_of(calibrator);
      if (is_new && !bar.is_on_terminal()) log_info(progress);
      bar.show(calibrator.share_of_enough(), progress);
      if (calibrator.has_enough()) return;
    }
  } catch (const CameraError& error) {
    if (calibrator.view_count() == 0) throw;
    bar.hide();
    log_warning(std::string(error.what()) + "; going on with the views so far");
  }
}

int report(const LensFit& fit, const Board& board, const OutputFile& file,
           const OutputFile& picture_file) {
  const Verdict verdict = judge(fit);
  std::vector<std::string> remarks = {
      "tagd calibrate " + flags_of(board) + " --model=" + FLAGS_model, summary_of(fit)};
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

  if (verdict.faults.empty() || FLAGS_keep_poor) {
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

int calibrate(std::span<const std::string> inputs) {
  if (inputs.empty()) throw UsageError("no input; name a folder, a video or a camera");
  const bool is_live = std::ranges::any_of(inputs, is_live_source);
  if (is_live && inputs.size() > 1) throw UsageError("a camera must be the only input");
  if (const Flags flags = given_flags(kCameraFlags); !is_live && !flags.empty()) {
    throw UsageError("--" + flags.begin()->first + " is for a camera under /dev");
  }
  const Board board = board_from_flags();
  Calibrator calibrator(board, model_from_flag());
  const OutputFile file = OutputFile::from_flags("calibration.yaml");
  if (file.path().extension() != ".yaml" && file.path().extension() != ".yml") {
    throw UsageError("--output: the name must end in .yaml or .yml");
  }
  const OutputFile picture_file(
      std::filesystem::path(file.path()).replace_extension(".coverage.png"), true);

  log_info("looking for " + flags_of(board));
  is_live ? read_camera(inputs[0], calibrator) : read_files(inputs, calibrator);
  return report(calibrator.fit(), board, file, picture_file);
}

}  // namespace tagd
