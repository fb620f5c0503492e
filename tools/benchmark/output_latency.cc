// output_latency [SECONDS] times each output on loopback, from a finished result with eight tags
// and all their poses to its last byte at the peer's socket: each output alone, and then all at
// once.

#include <poll.h>

#include <unistd.h>
#include <algorithm>
#include <cstdio>

#include "base/clock.h"
#include "base/http/http_server.h"
#include "base/link/udp_socket.h"
#include "formats/ros/result_messages.h"
#include "formats/ros/transforms.h"
#include "pipeline/ros2/topics.h"
#include "service/daemon/output_set.h"
#include "service/http/routes.h"
#include "service/settings/load_settings.h"
#include "tests/support/expectations.h"
#include "tests/support/fake_robot.h"
#include "tests/support/synthetic_poses.h"
#include "tests/support/udp_peer.h"
#include "tests/support/websocket_client.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using Times = std::vector<std::chrono::nanoseconds>;

constexpr int kFps = 120;
constexpr std::size_t kWarmUpResults = 60;
constexpr std::size_t kTags = 8;

/// With cores to spare they spin, since the time that a peer takes to wake is not the daemon's.
bool peers_spin() { return std::thread::hardware_concurrency() >= 12; }

FrameReport typical_report() {
  const Lens lens = wide_lens();
  FrameReport report = {
      .source = "front", .width = lens.width, .height = lens.height, .result = {}};
  std::vector<Detection>& tags = report.result.detections;
  tags = see_layout(lens, room_layout(), pose_from_angles({-3.5, 0, 1}, 0, 0, 0));
  if (tags.size() < kTags) throw Error("the camera sees too few tags");
  tags.resize(kTags);
  Random random(1);
  for (Detection& tag : tags) add_noise(tag, 0.05, random);
  report.lens = lens;
  report.poses =
      PoseSolver({lens, {{kTagSizeM}}, room_layout()}).solve(tags, lens.width, lens.height);
  report.robot_pose = RobotSolver().solve({report.source, {}}, report.poses);
  return report;
}

/// Notes when each of `count` messages has been read.
std::jthread time_reads(int descriptor, std::size_t count, Times& times,
                        std::function<void()> read) {
  return std::jthread([=, &times, read = std::move(read)](const std::stop_token& stop) {
    while (times.size() < count && !stop.stop_requested()) {
      pollfd request = {.fd = descriptor, .events = POLLIN, .revents = 0};
      if (poll(&request, 1, peers_spin() ? 0 : 50) <= 0) continue;
      read();
      times.push_back(monotonic_now());
    }
  });
}

void print_row(const std::string& name, const Times& starts, const Times& ends) {
  if (ends.size() != starts.size()) throw Error(name + " lost results");
  std::vector<double> times_ms;
  for (std::size_t i = kWarmUpResults; i < ends.size(); ++i)
    times_ms.push_back(to_ms(ends[i] - starts[i]));
  const auto [p50, p90, p99, max] = percentiles_of(times_ms).value();
  std::printf("%-34s %8.3f %8.3f %8.3f %8.3f\n", name.c_str(), p50, p90, p99, max);
}

/// Gives the times before and after each call.
std::pair<Times, Times> publish_results(const OutputSet& outputs, std::size_t count) {
  const Frame frame;
  Times starts;
  Times returns;
  while (starts.size() < count) {
    std::this_thread::sleep_for(1'000'000us / kFps);
    const FrameReport report = typical_report();  // Freshly solved, as in the daemon.
    const Publication publication = {
        .frame = frame, .report = report, .captured = starts.emplace_back(monotonic_now())};
    outputs.publish(publication);
    returns.push_back(monotonic_now());
  }
  return {starts, returns};
}

struct Choice {
  bool networktables;
  bool udp;
  bool websocket;
};

void measure(const Choice& choice, std::size_t count, const std::string& suffix) {
  const FakeRobot robot(FakeRobot::kUsualProtocol, peers_spin());
  UdpPeer listener;
  const auto place = [](bool is_chosen, std::uint16_t port) {
    return is_chosen ? to_string(HostPort{"127.0.0.1", port}) : "off";
  };
  RobotInputLog inputs;
  OutputSet outputs(inputs);
  outputs.apply(load_settings({}, {{"jsonl", "off"},
                                   {"networktables", place(choice.networktables, robot.port())},
                                   {"udp", place(choice.udp, listener.port())}}));
  if (choice.networktables && !eventually([&] { return robot.has_topic("/tagd/robot/pose"); })) {
    throw Error("NetworkTables does not connect");
  }

  const HostPort any_port = {"127.0.0.1", 0};
  const HttpServer http(any_port,
                        std::bind_front(dispatch, outputs.routes(), Access(any_port, {}, {})));
  std::optional<WebSocketClient> client;
  Times datagrams;
  Times messages;
  std::vector<std::jthread> readers;
  if (choice.udp) {
    readers.push_back(
        time_reads(listener.descriptor(), count, datagrams, [&] { listener.receive(); }));
  }
  if (choice.websocket) {
    client.emplace(http.address().port, "/api/results");
    readers.push_back(
        time_reads(client->connection().descriptor(), count, messages, [&] { client->receive(); }));
  }

  const auto [starts, returns] = publish_results(outputs, count);
  std::this_thread::sleep_for(200ms);
  readers.clear();

  Times packets;
  for (const auto& value : robot.values_of("/photonvision/front/rawBytes"))
    packets.push_back(value.arrival);
  if (choice.networktables) print_row("NetworkTables, PhotonLib" + suffix, starts, packets);
  if (choice.udp) print_row("UDP" + suffix, starts, datagrams);
  if (choice.websocket) print_row("WebSocket" + suffix, starts, messages);
  print_row("  the camera's thread", starts, returns);
}

constexpr int kDomain = 19;

/// In a process of its own, since DDS uses no socket within one. Writes each detection's arrival.
[[noreturn]] void subscribe_to_ros2(std::size_t count, int descriptor) {
  alarm(count / kFps + 120);  // So that a lost message or a failed parent ends it too.
  const auto node = RosNode::join({kDomain, "/listener", RosDistro::kJazzy, true});
  RosSubscription transforms(node, "/tf", {kTransformsType}, {1 << 20, 1});
  RosSubscription pose(node, "/tagd/robot_pose", {kPoseType}, {1 << 20, 1});
  RosSubscription detections(node, "/front/detections", {kDetectionsType}, {1 << 20, 100});
  while (count > 0) {
    std::this_thread::sleep_for(100ms);
    for (RosSubscription* other : {&transforms, &pose}) other->take({});
    for (; const auto message = detections.take({}); --count) {
      if (write(descriptor, &message->arrival, sizeof message->arrival) < 0) _exit(1);
    }
  }
  _exit(0);
}

/// Call it before any thread starts.
void measure_ros2(std::size_t count) {
  std::array<int, 2> ends = {};
  if (pipe(ends.data()) != 0) throw Error("cannot make a pipe");
  if (fork() == 0) subscribe_to_ros2(count, ends[1]);
  close(ends[1]);
  RobotInputLog inputs;
  OutputSet outputs(inputs);
  outputs.apply(load_settings({}, {{"jsonl", "off"},
                                   {"name", "front"},
                                   {"ros2", std::to_string(kDomain)},
                                   {"ros2_localhost_only", "true"}}));
  if (!eventually([&] { return outputs.status().at(0).state.starts_with("subscriptions: 3"); }))
    throw Error("ROS 2 does not connect");
  std::this_thread::sleep_for(500ms);

  Times arrivals;
  std::jthread reader([&] {
    for (std::chrono::nanoseconds time; read(ends[0], &time, sizeof time) > 0;)
      arrivals.push_back(time);
  });
  const auto [starts, returns] = publish_results(outputs, count);
  reader.join();
  print_row("ROS 2, up to the detections", starts, arrivals);
  print_row("  the camera's thread", starts, returns);
}

/// What no output can do without.
void measure_parts(std::size_t count) {
  UdpPeer listener;
  UdpSocket socket({"127.0.0.1", listener.port()}, [](std::string_view) { return ""; });
  Times starts;
  Times encoded;
  Times sent;
  while (starts.size() < count) {
    std::this_thread::sleep_for(1'000'000us / kFps);
    const FrameReport report = typical_report();
    starts.push_back(monotonic_now());
    const std::string json = to_json(report);
    encoded.push_back(monotonic_now());
    socket.send(json);
    sent.push_back(monotonic_now());
    listener.receive();
  }
  print_row("Only making the JSON", starts, encoded);
  print_row("Only the system call that sends it", encoded, sent);
}

}  // namespace
}  // namespace tagd

int main(int argc, char** argv) try {
  using namespace tagd;
  const std::size_t count = kWarmUpResults + kFps * std::max(argc > 1 ? std::stoi(argv[1]) : 10, 1);
  std::printf("%zu results a row, of %zu bytes as JSON; the peers %s\n", count - kWarmUpResults,
              to_json(typical_report()).size(), peers_spin() ? "spin" : "sleep");
  std::printf("%-34s %8s %8s %8s %8s\n", "ms", "p50", "p90", "p99", "max");
  std::fflush(stdout);
  measure_ros2(count);
  measure({true, false, false}, count, "");
  measure({false, true, false}, count, "");
  measure({false, false, true}, count, "");
  measure({true, true, true}, count, ", of all");
  measure_parts(count);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
