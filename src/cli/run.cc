#include <gflags/gflags.h>

#include <filesystem>

#include "capture/file_format.h"
#include "capture/looped_source.h"
#include "capture/path_source.h"
#include "capture/sim_source.h"
#include "cli/command.h"
#include "cli/detector_flags.h"
#include "cli/flags.h"
#include "cli/log.h"
#include "daemon/pipeline.h"
#include "daemon/stop_signals.h"
#include "daemon/timed_search.h"
#include "publish/json_lines_output.h"

DEFINE_string(source, tagd::kSimSourceName,
              "A video, an image, a folder, or sim (default): a simulated camera among tags.");
DEFINE_string(name, "", "The camera's name in the results. Default: the source as given.");
DEFINE_string(pace, "recorded",
              "recorded (default) keeps the source's frame rate; fast does not wait.");
DEFINE_bool(loop, false, "Start the source again at its end.");
DEFINE_string(jsonl, tagd::JsonLinesOutput::kStandardOutput,
              "The file for the results, which is emptied first; - (default) is standard output.");

namespace tagd {
namespace {

std::unique_ptr<FrameSource> open_source(std::span<const Family> families, FramePool& pool) {
  if (FLAGS_source == kSimSourceName) return open_sim(families, pool);
  return FLAGS_loop ? open_looped(FLAGS_source, pool) : open_path(FLAGS_source, pool);
}

/// Two flags swapped by mistake must not cost a recording.
void refuse_to_overwrite_input() {
  std::error_code ignored;
  if (has_media_extension(FLAGS_jsonl) ||
      std::filesystem::equivalent(FLAGS_jsonl, FLAGS_source, ignored)) {
    throw UsageError("--jsonl: " + FLAGS_jsonl + " is the name of an image or a video");
  }
}

int run(std::span<const std::string> operands) {
  const StopSignals signals;
  if (!operands.empty()) {
    throw UsageError("unexpected argument '" + operands[0] + "'; give the source as --source=...");
  }
  refuse_to_overwrite_input();
  const Pace pace =
      choose<Pace>("pace", FLAGS_pace, {{"recorded", Pace::kRecorded}, {"fast", Pace::kFast}});
  const DetectorOptions detector_options = detector_options_from_flags();
  Detector detector = make_detector(detector_options);
  FramePool pool = frame_pool_for(detector);
  const std::unique_ptr<FrameSource> source = open_source(detector_options.families, pool);
  JsonLinesOutput output(FLAGS_jsonl);  // Last, so that a failed start leaves an old file alone.

  int status = kExitSuccess;
  std::int64_t frames = 0;
  const auto publish = [&](const FrameReport& report) {
    output.publish(report, signals.token());
    ++frames;
  };
  const auto on_bad_input = [&](const InputError& error) {
    log_error(error.what());
    status = kExitFailure;
  };
  log_info("reading " + FLAGS_source);
  run_pipeline(*source, detector,
               {.camera_name = FLAGS_name.empty() ? FLAGS_source : FLAGS_name,
                .pace = pace,
                .publish = publish,
                .on_bad_input = on_bad_input},
               signals.token());

  if (output.is_abandoned()) log_warning("nothing reads the results, so the last ones are lost");
  const std::string cause = signals.token().stop_requested() ? "stopped by a signal" : "finished";
  log_info(cause + "; frames: " + std::to_string(frames));
  return status;
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .operands = "",
          .summary = "Run the daemon on a video or a simulated camera.",
          .details =
              "Each frame gives a JSON line, and none is dropped. It ends with the source, or on "
              "SIGTERM or SIGINT.",
          .flags = with_common_flags({"source", "name", "pace", "loop", "jsonl"}),
          .run = run};
}

}  // namespace tagd
