// soak cpu|cuda [FRAMES] runs the daemon on four fake MJPEG cameras, with unplugging, corrupt
// frames, reloads, recording and HTTP requests, and fails unless memory and descriptors stay flat.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>

#include "service/daemon/daemon.h"
#include "tests/support/fake_camera.h"
#include "tests/support/files.h"
#include "tests/support/http_client.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr int kCameras = 4;
constexpr int kRounds = 100;  ///< Each has one fault and one reload.
constexpr int kStages = 10;
constexpr double kAllowedGrowthMb = 4;

struct Usage {
  double resident_mb = 1e9;
  std::int64_t descriptors = 1'000'000;
  std::int64_t threads = 1'000'000;

  /// Queues and connections come and go, but a leak raises the floor.
  void lower_to_present() {
    const auto count = [](const char* folder) {
      return std::distance(std::filesystem::directory_iterator(folder), {});
    };
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    resident_mb = std::min(resident_mb, pages * getpagesize() / 1e6);
    descriptors = std::min(descriptors, count("/proc/self/fd"));
    threads = std::min(threads, count("/proc/self/task"));
  }
};

class Soak {
 public:
  explicit Soak(std::string backend) : backend_(std::move(backend)) {
    for (int i = 0; i < kCameras; ++i) {
      cameras_[i].fps = backend_ == "cuda" ? 4000 : 400;
      fakes_.by_source["/dev/fake" + std::to_string(i)] = &cameras_[i];
    }
    write_settings(0);
    daemon_.emplace(
        [this] { return fakes_.plugged_into(load_settings(folder_.path("tagd.yaml"))); });
  }

  /// Streams this many results, while one camera fails and comes back, and then reloads.
  void play_round(int round, std::int64_t results) {
    FakeCamera& victim = cameras_[round % kCameras];
    victim.fault = round % 3 == 0 ? Fault::kHalfFrames : Fault::kUnplugged;
    stream(results / 4);
    victim.fault = Fault::kNone;
    stream(results - results / 4);
    write_settings(round + 1);
    daemon_->reload();
  }

  [[nodiscard]] std::int64_t results() const { return results_; }

  [[nodiscard]] int opens() const {
    int total = 0;
    for (const FakeCamera& camera : cameras_) total += camera.opens;
    return total;
  }

  /// Whether each camera's frames in are its results and its drops.
  bool stop_and_balance() {
    daemon_->stop();
    return std::ranges::all_of(daemon_->status().cameras, [](const CameraStatus& camera) {
      return camera.frames_in == camera.results + camera.drops.total();
    });
  }

 private:
  /// In turn, a version restarts the last camera, restarts the recorder, or is refused.
  void write_settings(int version) {
    const std::string mode = backend_ == "cuda" ? "best" : "fast";
    std::string yaml =
        "detector: {backend: " + backend_ + ", mode: " + mode + "}\nlog_level: off\ncameras:\n";
    for (int i = 0; i < kCameras; ++i) {
      yaml += "  - {source: /dev/fake" + std::to_string(i) +
              (i == kCameras - 1 && (version + 2) / 3 % 2 == 1 ? ", format: mjpeg}\n" : "}\n");
    }
    yaml += "jsonl: /dev/null\nlisten: 127.0.0.1:0\nrecord: {folder: out, max_total_mb: " +
            std::to_string(40 + (version + 1) / 3 % 2) + "}\n";
    folder_.write("tagd.yaml", yaml + (version > 0 && version % 3 == 0 ? "nonsense: 1\n" : ""));
  }

  /// Counted at the output, since a camera's counts start anew when a reload restarts it.
  void stream(std::int64_t more) {
    for (goal_ += more; results_ < goal_;) {
      std::this_thread::sleep_for(20ms);
      daemon_->poll();
      http_get(daemon_->http_address().value().port,
               results_ % 2 == 0 ? "/metrics" : "/api/status");
      results_ = daemon_->status().outputs.at(0).written;
    }
  }

  std::string backend_;
  TempFolder folder_;
  std::array<FakeCamera, kCameras> cameras_ = {FakeCamera(), FakeCamera(), FakeCamera(),
                                               FakeCamera()};
  FakeCameras fakes_;
  std::optional<Daemon> daemon_;
  std::int64_t goal_ = 0;
  std::int64_t results_ = 0;
};

bool run(const std::string& backend, std::int64_t frames) {
  Soak soak(backend);
  const std::chrono::nanoseconds start = monotonic_now();
  std::array<Usage, kStages> stages;
  std::puts("results  opens  reloads  resident MB  descriptors  threads  seconds");
  for (int round = 0; round < kRounds;) {
    Usage& usage = stages[round / (kRounds / kStages)];
    soak.play_round(round, frames / kRounds);
    usage.lower_to_present();
    if (++round % (kRounds / kStages) != 0) continue;
    std::printf("%7ld  %5d  %7d  %11.1f  %11ld  %7ld  %7.1f\n", soak.results(), soak.opens(), round,
                usage.resident_mb, usage.descriptors, usage.threads,
                to_ms(monotonic_now() - start) / 1e3);
    std::fflush(stdout);
  }
  const Usage& warm = stages[2];
  const Usage& last = stages.back();
  const bool is_flat = last.resident_mb - warm.resident_mb < kAllowedGrowthMb &&
                       last.descriptors <= warm.descriptors && last.threads <= warm.threads;
  const bool is_balanced = soak.stop_and_balance();
  std::printf("From the third line to the last: %+.1f MB, %s. Frames in %s results + drops.\n",
              last.resident_mb - warm.resident_mb, is_flat ? "flat" : "NOT FLAT",
              is_balanced ? "=" : "ARE NOT");
  return is_flat && is_balanced;
}

}  // namespace
}  // namespace tagd

int main(int argc, char** argv) try {
  if (argc < 2 || argc > 3) throw tagd::Error("Usage: soak cpu|cuda [FRAMES]");
  return tagd::run(argv[1], argc == 3 ? std::stoll(argv[2]) : 200'000) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
