#pragma once

#include <sys/prctl.h>

#include <list>
#include <map>
#include <string>

#include "service/daemon/daemon.h"
#include "tests/support/fake_camera.h"
#include "tests/support/files.h"

namespace tagd {

/// Fake 1280 x 800 MJPEG cameras that see eight tags, behind the real V4L2 code.
class PacedCameras {
 public:
  static constexpr double kExposureMs = 2;

  PacedCameras(int count, int fps) {
    prctl(PR_SET_TIMERSLACK, 1);  // A real camera wakes its reader by an interrupt, with no slack.
    for (int i = 0; i < count; ++i) {
      const std::string source = "/dev/fake" + std::to_string(i);
      fakes_.by_source[source] = &cameras_.emplace_back(1280, 800, 8);
      cameras_.back().fps = fps;
      yaml_ += "  - {source: " + source + ", exposure_ms: " + std::to_string(kExposureMs) + "}\n";
    }
  }

  /// With these lines in its settings, whose paths are in `folder`.
  Daemon start_daemon(const std::string& backend, const std::string& more_yaml) {
    const std::string yaml = "detector: {backend: " + backend + "}\n" + more_yaml + yaml_;
    return Daemon([this, path = folder.write("tagd.yaml", yaml)] {
      return fakes_.plugged_into(load_settings(path));
    });
  }

  [[nodiscard]] std::size_t jpeg_bytes() const { return cameras_.front().pictures[0].size(); }

  TempFolder folder;

 private:
  std::list<FakeCamera> cameras_;
  FakeCameras fakes_;
  std::string yaml_ = "cameras:\n";
};

/// Does to the daemon what the service's main loop does, for at least that long.
inline void serve_for(Daemon& daemon, std::chrono::nanoseconds duration) {
  const std::chrono::nanoseconds end = monotonic_now() + duration;
  for (int tick = 0; monotonic_now() < end; ++tick) {
    daemon.poll();
    if (tick % 5 == 0) std::ignore = daemon.status();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

}  // namespace tagd
