#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "base/log.h"
#include "cli/command.h"
#include "cli/config_flag.h"
#include "outputs/jsonl/jsonl_output.h"
#include "outputs/recording/record_table.h"
#include "pipeline/replay.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/settings/service_table.h"
#include "service/daemon/daemon.h"
#include "service/daemon/self_test.h"
#include "sources/v4l2/camera_list.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

/// The findings, printed as they come.
class Checklist {
 public:
  static void heading(const std::string& text) { print("\n" + text); }
  static void pass(const std::string& text) { print("  ok    " + text); }
  static void note(const std::string& text) { print("  note  " + text); }
  static void detail(const std::string& text) { print("          " + text); }

  void fail(const std::string& text) {
    print("  FAIL  " + text);
    ++failures_;
  }

  /// Passes with what `test` returns, or fails with what it throws.
  void attempt(const std::string& subject, const auto& test) {
    try {
      pass(subject + ": " + test());
    } catch (const Error& error) {
      fail(subject + ": " + error.what());
    }
  }

  [[nodiscard]] int conclude() const {
    heading(failures_ == 0 ? "All is well." : "To fix: " + std::to_string(failures_));
    return failures_ == 0 ? kExitSuccess : kExitFailure;
  }

 private:
  static void print(const std::string& line) {
    std::puts(line.c_str());
    std::fflush(stdout);
  }

  int failures_ = 0;
};

void list_cameras(Checklist& list) {
  const std::vector<FoundCamera> cameras = find_cameras();
  if (cameras.empty()) list.note("none; plug one in, and see whether 'lsusb' shows it");
  for (const FoundCamera& camera : cameras) {
    if (!camera.problem.empty()) {
      list.fail(camera.node + ": " + camera.problem);
      continue;
    }
    list.pass(camera.node + ": " + camera.model);
    for (const std::string& name : camera.stable_names) list.detail("source: " + name);
    for (const std::string& mode : camera.modes) list.detail("mode: " + mode);
    for (const VideoControl& control : camera.controls) {
      list.detail("control: " + control.name + ", " + std::to_string(control.least) + " to " +
                  std::to_string(control.most));
    }
  }
}

void check_backends(Checklist& list, bool needs_gpu) {
  list.attempt("cpu", [] { return self_test(Backend::kCpu); });
  const Detector usual;
  if (usual.backend() == Backend::kCuda) {
    list.attempt("cuda", [] { return self_test(Backend::kCuda); });
    return;
  }
  const std::string text =
      "cuda: " + usual.backend_note() +
      ". A GPU needs a build with CUDA, and on a Jetson a user in the groups video and render";
  needs_gpu ? list.fail(text) : list.note(text);
}

void check_name(const CameraSettings& camera) {
  const std::string& source = camera.values[kCamera.source];
  if (source.starts_with("/dev/v4l/by-id/")) {
    Checklist::note(camera.name + ": two cameras of one model may share an id; by-path is safer");
  } else if (source.starts_with("/dev/video")) {
    const std::vector<std::string> names = stable_names_of(source);
    Checklist::note(camera.name + ": this number can change at a boot; use " +
                    (names.empty() ? "a name from /dev/v4l/by-path" : names.front()));
  }
}

/// All together, since cameras that work alone may not fit on their bus.
void check_sources(Checklist& list, const Settings& settings) {
  std::vector<CameraSettings> live;
  for (const CameraSettings& camera : settings.cameras) {
    if (camera.is_live()) {
      live.push_back(camera);
      check_name(camera);
      continue;
    }
    list.attempt(camera.name, [&] {
      PixelPool pool;
      Replay replay;
      replay.add(camera, pool);
      const auto refuse = [](std::size_t, const InputError& error) { throw error; };
      const FrameView first = replay.next(refuse).value().frame.on_host(pool).view;
      return "frames of " + std::to_string(first.width) + 'x' + std::to_string(first.height);
    });
  }
  for (const CameraStatus& camera : try_cameras(live)) {
    if (camera.state == CameraState::kStreaming) {
      list.pass(camera.name + ": " + camera.facts.mode + "; " + std::to_string(camera.results) +
                " frames came");
    } else {
      list.fail(camera.name + ": " + camera.problem);
    }
    for (const std::string& warning : camera.facts.warnings)
      list.fail(camera.name + ": " + warning);
  }
}

/// Makes nothing: the nearest folder that exists must let this user write.
std::string describe_room(const fs::path& wanted) {
  std::error_code error;
  fs::path folder = fs::absolute(wanted, error);
  while (!fs::exists(folder, error) && folder.has_relative_path()) folder = folder.parent_path();
  if (!fs::is_directory(folder, error) || access(folder.c_str(), W_OK) != 0) {
    throw Error("this user cannot write in " + folder.string());
  }
  const std::uintmax_t free_mb = fs::space(folder, error).available / 1'000'000;
  if (free_mb == 0) throw Error("the disk of " + folder.string() + " is full");
  return wanted.string() + ", with " + std::to_string(free_mb) + " MB free";
}

void check_outputs(Checklist& list, const SettingValues& values) {
  if (values.origin(kRecord.folder) != Origin::kImplied) {
    list.attempt("record", [&] { return describe_room(values[kRecord.folder]); });
  }
  if (const fs::path& file = values[kJsonl.file]; !file.empty() && file != "-") {
    list.attempt("jsonl", [&] { return describe_room(fs::absolute(file).parent_path()); });
  }
  const std::optional<HostPort>& address = values[kService.listen];
  if (!address) return;
  try {
    const HttpServer server(*address, [](const HttpRequest&) { return HttpResponse(); });
    list.pass("listen: " + to_string(*address) + " is free");
  } catch (const Error& error) {
    list.fail(std::string(error.what()) + "; if tagd is running, stop it for this check");
  }
}

int check(const Arguments& arguments) {
  if (!arguments.operands.empty()) {
    throw UsageError("unexpected argument '" + arguments.operands[0] +
                     "'; give a file as --config=...");
  }
  Checklist list;
  std::optional<Settings> settings;
  list.heading("Settings");
  if (arguments.flags.contains("config") || arguments.flags.contains("source")) {
    list.attempt("settings", [&] {
      settings = daemon_settings(arguments);
      return "valid; cameras: " + std::to_string(settings->cameras.size());
    });
  } else {
    list.note("none given; --config=FILE checks a file, and tries its cameras");
  }
  set_log_level(LogLevel::kOff);  // The list says it all.

  list.heading("Cameras that are plugged in");
  list_cameras(list);
  list.heading("Back ends");
  const auto wants_gpu = [](const auto& camera) {
    return camera.values[kDetector.backend] == Backend::kCuda;
  };
  check_backends(list, settings && std::ranges::any_of(settings->cameras, wants_gpu));
  if (settings) {
    list.heading("Sources and outputs of the settings");
    check_sources(list, *settings);
    check_outputs(list, settings->values);
  }
  return list.conclude();
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .operands = "",
          .summary = "Check the settings, the cameras and the back ends.",
          .details =
              "It takes the flags of 'tagd run', lists each camera's stable names, modes and "
              "controls, and says what to fix. The status is 1 if there is anything.",
          .rows = daemon_flags(),
          .run = check};
}

}  // namespace tagd
