// dashboard_rig SETTINGS runs the daemon for the browser's tests, with a fake camera at /dev/front.
// That is unplugged for as long as a file named "unplugged" lies beside the settings.

#include <cstdio>
#include <filesystem>

#include "base/signals.h"
#include "service/daemon/daemon.h"
#include "tests/support/fake_camera.h"

namespace tagd {
namespace {

void run(const std::filesystem::path& settings) {
  FakeCamera front(480, 300, 3);
  front.fps = 10;
  const FakeCameras fakes({{"/dev/front", &front}});
  Daemon daemon([&] { return fakes.plugged_into(load_settings(settings)); });
  while (!is_stop_asked()) {
    const bool is_unplugged = std::filesystem::exists(settings.parent_path() / "unplugged");
    front.fault = is_unplugged ? Fault::kUnplugged : Fault::kNone;
    daemon.poll();
    pause_for(std::chrono::milliseconds(20));
  }
}

}  // namespace
}  // namespace tagd

int main(int argc, char** argv) try {
  if (argc != 2) throw tagd::Error("Usage: dashboard_rig SETTINGS");
  tagd::catch_signals();
  tagd::log_to_standard_error();
  tagd::run(argv[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
