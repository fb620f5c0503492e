#include <unistd.h>

#include "base/log.h"
#include "base/signals.h"
#include "base/system/machine.h"
#include "cli/command.h"
#include "cli/config_flag.h"
#include "outputs/jsonl/jsonl_output.h"
#include "pipeline/settings/service_table.h"
#include "service/daemon/service.h"

namespace tagd {
namespace {

/// Lines that nobody asked for, without end, would bury the dashboard's address and every warning.
void spare_the_terminal(Settings& settings) {
  if (!settings.file.empty()) return;
  const bool is_endless = settings.cameras.front().files.empty();
  if (settings.flags.contains(kJsonl.file.flag) || !is_endless ||
      !settings.values[kService.listen] || isatty(STDOUT_FILENO) == 0) {
    return;
  }
  settings.values.set(kJsonl.file, {});
  log_info("to see the results as JSON lines, give --jsonl=- or pipe them");
}

int run(const Arguments& arguments) {
  catch_signals();
  drop_what_the_log_cannot_take();
  arguments.refuse_operands("give a source as --source=..., or settings as --config=...");
  bool is_live = false;
  const auto load = [&] {
    Settings settings = daemon_settings(arguments);
    spare_the_terminal(settings);
    is_live = is_live || settings.has_live_camera() || settings.cameras.empty();
    return settings;
  };
  Daemon daemon(
      load, is_built_with_cuda() && Machine().has_nvidia_gpu() ? probe_gpu_elsewhere : GpuProbe());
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
          .rows = daemon_flags(),
          .run = run};
}

}  // namespace tagd
