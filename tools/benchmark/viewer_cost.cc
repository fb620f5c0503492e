// viewer_cost cpu|cuda [ROUNDS [CAMERAS [FPS]]] compares the latency of fake 1280 x 800 MJPEG
// cameras with no viewer and with five, in turns, so that a drift of the machine hits both alike.

#include <cstdio>
#include <list>

#include "tests/support/websocket_client.h"
#include "tools/benchmark/paced_cameras.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr int kViewers = 5;
constexpr auto kWarmUp = 3s;
constexpr auto kSettling = 300ms;
constexpr auto kTurn = 3s;

/// Asks of the daemon what the page does, and draws nothing.
class Viewer {
 public:
  Viewer(std::uint16_t port, std::atomic<std::int64_t>& previews)
      : client_(port, "/api/previews"),
        watching_([this, &previews] {
          while (client_.receive()) ++previews;
        }),
        asking_([port](const std::stop_token& stop) {
          for (int count = 0; !stop.stop_requested(); ++count) {
            http_get(port, "/api/dashboard");
            if (count % 5 == 0) http_get(port, "/api/recordings");
            sleep_until(monotonic_now() + 300ms, stop);
          }
        }) {}
  ~Viewer() { client_.connection().shut_down(); }

 private:
  WebSocketClient client_;
  std::jthread watching_;
  std::jthread asking_;
};

struct Times {
  std::vector<double> total_ms;
  std::vector<double> detect_ms;
};

double number_after(const std::string& key, const std::string& json) {
  return std::stod(json.substr(json.find('"' + key + "\":") + key.size() + 3, 24));
}

/// From when the driver has a frame until a client has its result. Returns the turn's own p99.
double measure_turn(std::uint16_t port, Times& times) {
  std::this_thread::sleep_for(kSettling);
  WebSocketClient results(port, "/api/results");
  const std::ptrdiff_t first = std::ssize(times.total_ms);
  for (const auto end = monotonic_now() + kTurn; monotonic_now() < end;) {
    const std::string json = results.receive().value();
    const double now_ms = to_ms(monotonic_now());
    times.total_ms.push_back(now_ms - number_after("capture_ns", json) / 1e6 -
                             PacedCameras::kExposureMs / 2);
    times.detect_ms.push_back(number_after("detect_ms", json));
  }
  return percentiles_of({times.total_ms.begin() + first, times.total_ms.end()})->p99;
}

void print_comparison(const char* name, const std::vector<double>& alone_ms,
                      const std::vector<double>& watched_ms) {
  const Percentiles alone = percentiles_of(alone_ms).value();
  const Percentiles watched = percentiles_of(watched_ms).value();
  for (const auto& [label, at] :
       {std::pair("p50", &Percentiles::p50), {"p99", &Percentiles::p99}}) {
    std::printf("%-18s %s %10.3f %10.3f %+9.1f%%\n", name, label, alone.*at, watched.*at,
                100 * (watched.*at / alone.*at - 1));
  }
}

void run(const std::string& backend, int rounds, int camera_count, int fps) {
  PacedCameras cameras(camera_count, fps);
  Daemon daemon = cameras.start_daemon(backend, "listen: 127.0.0.1:0\n");
  const std::uint16_t port = daemon.http_address().value().port;
  const std::jthread main_loop([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) serve_for(daemon, 1s);
  });
  std::this_thread::sleep_for(kWarmUp);

  Times alone;
  Times watched;
  std::atomic<std::int64_t> previews = 0;
  for (int round = 1; round <= rounds; ++round) {
    const double alone_ms = measure_turn(port, alone);
    std::list<Viewer> viewers;
    for (int i = 0; i < kViewers; ++i) viewers.emplace_back(port, previews);
    std::printf("round %2d, p99 in ms: %8.3f alone, %8.3f watched\n", round, alone_ms,
                measure_turn(port, watched));
  }

  const double watched_s = rounds * to_ms(kSettling + kTurn) / 1e3;
  std::printf("%d cameras at %d fps, back end %s; %zu results alone, %zu watched\n", camera_count,
              fps, backend.c_str(), alone.total_ms.size(), watched.total_ms.size());
  std::printf("each viewer got %.1f previews a second of each camera\n",
              static_cast<double>(previews) / watched_s / kViewers / camera_count);
  std::printf("%-22s %10s %10s %10s\n", "ms", "no viewer", "5 viewers", "change");
  print_comparison("capture to client", alone.total_ms, watched.total_ms);
  print_comparison("detection", alone.detect_ms, watched.detect_ms);
}

}  // namespace
}  // namespace tagd

int main(int argc, char** argv) try {
  if (argc < 2) throw tagd::Error("Usage: viewer_cost cpu|cuda [ROUNDS [CAMERAS [FPS]]]");
  const auto number = [&](int index, int usual) {
    return index < argc ? std::stoi(argv[index]) : usual;
  };
  const bool is_cpu = argv[1] == std::string("cpu");
  tagd::log_to_standard_error();
  tagd::run(argv[1], number(2, 10), number(3, is_cpu ? 1 : 4), number(4, is_cpu ? 30 : 120));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
