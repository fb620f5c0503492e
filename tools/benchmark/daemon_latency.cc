// daemon_latency cpu|cuda [SECONDS [CAMERAS [FPS [YAML]]]] times each frame of fake 1280 x 800
// MJPEG cameras, from the moment that its driver has it to the moment that its JSON line leaves a
// pipe. YAML is added to the settings.

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <pthread.h>
#include <array>
#include <cstdio>
#include <ctime>
#include <deque>

#include <algorithm>
#include "tools/benchmark/paced_cameras.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr auto kWarmUp = 3s;

struct Line {
  std::string text;
  std::chrono::nanoseconds time;
};

/// With cores to spare it spins, since the time that a reader takes to wake is not the daemon's.
bool reader_spins() { return std::thread::hardware_concurrency() >= 12; }

void read_lines(const std::stop_token& stop, int pipe, std::deque<Line>& lines) {
  std::string pending;
  std::array<char, 1 << 16> piece = {};
  const int patience_ms = reader_spins() ? 0 : 50;
  while (!stop.stop_requested()) {
    pollfd request = {.fd = pipe, .events = POLLIN, .revents = 0};
    if (poll(&request, 1, patience_ms) <= 0) continue;
    const ssize_t count = read(pipe, piece.data(), piece.size());
    const std::chrono::nanoseconds now = monotonic_now();
    pending.append(piece.data(), std::max<ssize_t>(count, 0));
    for (std::size_t end = 0; (end = pending.find('\n')) != std::string::npos;) {
      lines.push_back({pending.substr(0, end), now});
      pending.erase(0, end + 1);
    }
  }
}

/// How late this machine wakes a sleeping thread. The fake's wait is such a sleep.
std::vector<double> bare_wake_ups_ms() {
  std::vector<double> lateness_ms;
  for (int i = 0; i < 500; ++i) {
    const std::chrono::nanoseconds due = monotonic_now() + 4ms;
    std::this_thread::sleep_for(4ms);
    lateness_ms.push_back(to_ms(monotonic_now() - due));
  }
  return lateness_ms;
}

void print_row(const char* name, const std::vector<double>& times_ms) {
  const auto [p50, p90, p99, max] = percentiles_of(times_ms).value();
  std::printf("%-22s %8.3f %8.3f %8.3f %8.3f\n", name, p50, p90, p99, max);
}

void print_times(const std::deque<Line>& lines, std::chrono::nanoseconds start) {
  std::vector<double> totals;
  std::vector<double> decodes;
  std::vector<double> detects;
  std::vector<double> added;
  std::size_t tags = 0;
  for (const auto& [text, time] : lines) {
    const nlohmann::json result = nlohmann::json::parse(text);
    const auto ready =
        1ns * result.at("capture_ns").get<std::int64_t>() + from_ms(PacedCameras::kExposureMs / 2);
    if (ready < start) continue;
    totals.push_back(to_ms(time - ready));
    decodes.push_back(result.at("decode_ms"));
    detects.push_back(result.at("detect_ms"));
    added.push_back(totals.back() - decodes.back() - detects.back());
    tags += result.at("detections").size();
  }
  std::printf("%zu results with %zu tags; the reader %s\n", totals.size(), tags,
              reader_spins() ? "spins" : "sleeps");
  std::printf("%-22s %8s %8s %8s %8s\n", "ms", "p50", "p90", "p99", "max");
  print_row("capture to publish", totals);
  print_row("  decoding", decodes);
  print_row("  detection", detects);
  print_row("  added by the daemon", added);
  print_row("a bare wake-up", bare_wake_ups_ms());
}

std::int64_t drops_of(const ServiceStatus& status) {
  std::int64_t total = status.outputs.at(0).dropped;
  for (const CameraStatus& camera : status.cameras) total += camera.drops.total();
  return total;
}

/// Of the whole process, less the thread that reads the pipe. The fake drivers' copying counts.
double daemon_cpu_ms(std::jthread& reader) {
  const auto ms_on = [](clockid_t clock) {
    timespec time = {};
    clock_gettime(clock, &time);
    return to_ms(1s * time.tv_sec + 1ns * time.tv_nsec);
  };
  clockid_t readers_clock = {};
  pthread_getcpuclockid(reader.native_handle(), &readers_clock);
  return ms_on(CLOCK_PROCESS_CPUTIME_ID) - ms_on(readers_clock);
}

void run(const std::string& backend, int seconds, int camera_count, int fps,
         const std::string& yaml) {
  PacedCameras cameras(camera_count, fps);
  mkfifo(cameras.folder.path("pipe").c_str(), 0600);
  const int pipe = open(cameras.folder.path("pipe").c_str(), O_RDWR | O_NONBLOCK);
  std::deque<Line> lines;
  std::jthread reader(read_lines, pipe, std::ref(lines));

  Daemon daemon = cameras.start_daemon(backend, "jsonl: pipe\nlisten: off\n" + yaml + '\n');
  serve_for(daemon, kWarmUp);
  const std::int64_t early_drops = drops_of(daemon.status());
  const std::chrono::nanoseconds start = monotonic_now();
  const double early_cpu_ms = daemon_cpu_ms(reader);
  serve_for(daemon, 1s * seconds);
  const double cpu_ms = daemon_cpu_ms(reader) - early_cpu_ms;
  daemon.stop();
  reader.request_stop();
  reader.join();
  close(pipe);

  std::printf("%d cameras at %d fps for %d s, JPEGs of %zu kB, back end %s\n", camera_count, fps,
              seconds, cameras.jpeg_bytes() / 1000, backend.c_str());
  std::printf("drops: %ld, and %ld while warming up\n", drops_of(daemon.status()) - early_drops,
              early_drops);
  const auto results = std::ranges::count_if(lines, [&](auto& line) { return line.time >= start; });
  std::printf("CPU time per result: %.3f ms\n", cpu_ms / static_cast<double>(results));
  print_times(lines, start);
}

}  // namespace
}  // namespace tagd

int main(int argc, char** argv) try {
  if (argc < 2)
    throw tagd::Error("Usage: daemon_latency cpu|cuda [SECONDS [CAMERAS [FPS [YAML]]]]");
  const auto number = [&](int index, int usual) {
    return index < argc ? std::stoi(argv[index]) : usual;
  };
  tagd::log_to_standard_error();
  tagd::run(argv[1], number(2, 20), number(3, 4), number(4, 120), argc > 5 ? argv[5] : "");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
