#include "cli/command.h"
#include "cli/log.h"
#include "cli/settings_flags.h"
#include "daemon/service.h"
#include "daemon/signals.h"

namespace tagd {
namespace {

int run(std::span<const std::string> operands) {
  catch_signals();
  if (!operands.empty()) {
    throw UsageError("unexpected argument '" + operands[0] + "'; give the source as --source=...");
  }
  bool is_live = false;
  Daemon daemon([&] {
    Settings settings = settings_from_flags();
    is_live = is_live || settings.has_live_camera();
    return settings;
  });
  serve(daemon);

  std::int64_t results = 0;
  Drops drops;
  for (const CameraStatus& camera : daemon.status().cameras) {
    results += camera.results;
    drops += camera.drops;
  }
  log_info(std::string(is_stop_asked() ? "stopped by a signal" : "finished") +
           "; results: " + std::to_string(results) + ", drops: " + std::to_string(drops.total()));
  // Bad input is a failure in a file, and everyday life for a camera.
  return drops.corrupt > 0 && !is_live ? kExitFailure : kExitSuccess;
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .operands = "",
          .summary = "Run the daemon on cameras, a recording, a video or the simulator.",
          .details =
              "Each frame gives a JSON line. It ends with its sources, or on SIGTERM or SIGINT. "
              "SIGHUP reloads the settings.",
          .flags = settings_flags(),
          .run = run};
}

}  // namespace tagd
