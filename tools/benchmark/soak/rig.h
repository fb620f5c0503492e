#pragma once

#include <array>
#include <list>
#include <optional>
#include <random>

#include "service/daemon/daemon.h"
#include "tests/support/fake_camera.h"
#include "tests/support/files.h"
#include "tools/benchmark/soak/peer.h"

namespace tagd {

/// Where the frames went.
struct Ledger {
  std::int64_t sent = 0;  ///< By the fake drivers' own count.
  std::int64_t results = 0;
  Drops drops;
  std::vector<OutputStatus> outputs;
};

/// The daemon on four fake MJPEG cameras, with poses and every output, and all that can fail it.
class Rig {
 public:
  struct Faults {
    int cameras = 0;
    int peers = 0;
    int disk = 0;
    int reloads = 0;
  };

  Rig(std::string backend, int fps, unsigned seed);

  /// Breaks or mends one part, or reloads the settings, at random.
  void change_something();

  /// Throws Error unless every camera and output then works again.
  void mend_everything();

  /// Does the daemon's rounds, and asks it over HTTP.
  void run_for(std::chrono::nanoseconds duration);

  [[nodiscard]] std::int64_t results() const;
  [[nodiscard]] const Faults& faults() const { return faults_; }

  Ledger stop();

 private:
  static constexpr int kCameras = 4;

  int one_below(std::size_t count) { return static_cast<int>(random_() % count); }
  void write_settings(const std::string& extra_lines);
  void change_disk(bool fails);
  void reload();
  void run_until(const std::function<std::string(const ServiceStatus&)>& obstacle);

  const std::string backend_;
  std::mt19937 random_;
  TempFolder folder_;
  std::array<FakeCamera, kCameras> cameras_ = {FakeCamera(), FakeCamera(), FakeCamera(),
                                               FakeCamera()};
  FakeCameras fakes_;
  std::string peers_yaml_;
  std::list<Peer> peers_;
  Faults faults_;
  bool is_second_version_ = false;
  Ledger retired_;  ///< A camera's counts start anew when a reload restarts it.
  std::optional<Daemon> daemon_;
};

}  // namespace tagd
