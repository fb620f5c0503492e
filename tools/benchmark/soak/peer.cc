#include "tools/benchmark/soak/peer.h"

#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <list>

#include "formats/mavlink/messages.h"
#include "formats/ros/result_messages.h"
#include "formats/ros/ros_messages.h"
#include "formats/ros/transforms.h"
#include "pipeline/ros2/topics.h"
#include "tests/support/fake_robot.h"
#include "tests/support/udp_peer.h"
#include "tests/support/websocket_client.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

void play_robot(std::uint16_t port) {
  FakeRobot robot(FakeRobot::kUsualProtocol, false, port);
  while (true) pause();
}

/// It answers some results with a heading, and some with nonsense.
void play_udp_listener(std::uint16_t port) {
  UdpPeer listener(port);
  for (std::int64_t count = 1;; ++count) {
    listener.receive();
    if (count % 50 == 0) listener.reply(count % 50'000 == 0 ? "{" : R"({"heading_rad":0.5})");
  }
}

void play_autopilot(std::uint16_t port) {
  mavlink::Message heartbeat = mavlink::heartbeat();
  heartbeat.payload.at(5) = static_cast<char>(mavlink::Firmware::kArduPilot);
  heartbeat.sender = {1, 1};
  UdpPeer link(port);
  for (std::uint8_t sequence = 0;; ++sequence) {
    link.receive();
    link.reply(to_packet(heartbeat, sequence));
  }
}

/// The daemon drops a client that hangs, which then comes again.
void play_websocket_client(std::uint16_t port) {
  while (true) {
    WebSocketClient client(port, "/api/results");
    while (client.receive()) {
    }
  }
}

void play_ros2_subscriber(int domain) {
  const auto node = RosNode::join({domain, "/listener", RosDistro::kJazzy, true});
  std::list<RosSubscription> topics;
  for (const auto& [topic, type] : {std::pair{"/tf", kTransformsType},
                                    {"/tagd/robot_pose", kPoseType},
                                    {"/camera0/detections", kDetectionsType},
                                    {"/camera0/image/compressed", kCompressedImageType}}) {
    topics.emplace_back(node, topic, std::vector{type}, RosSubscription::Limits{1 << 20, 100});
  }
  while (true) {
    for (RosSubscription& topic : topics) {
      while (topic.take({})) {
      }
    }
    std::this_thread::sleep_for(10ms);
  }
}

}  // namespace

void Peer::hang() const {
  if (process_ != 0) ::kill(process_, SIGSTOP);
}

void Peer::kill() {
  if (process_ == 0) return;
  ::kill(process_, SIGKILL);
  waitpid(std::exchange(process_, 0), nullptr, 0);
}

void Peer::revive() {
  if (process_ != 0 && waitpid(process_, nullptr, WNOHANG) == 0) {
    ::kill(process_, SIGCONT);
    return;
  }
  const std::string port = std::to_string(port_);
  const std::array<const char*, 5> words = {"soak", kArgument, kind_.c_str(), port.c_str()};
  if (posix_spawn(&process_, "/proc/self/exe", nullptr, nullptr,
                  const_cast<char* const*>(words.data()), environ) != 0) {
    throw Error("cannot start the peer of " + kind_);
  }
}

void Peer::play(const std::string& kind, std::uint16_t port) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  closefrom(STDERR_FILENO + 1);
  if (kind == "networktables") play_robot(port);
  if (kind == "udp") play_udp_listener(port);
  if (kind == "mavlink") play_autopilot(port);
  if (kind == "websocket") play_websocket_client(port);
  if (kind == "ros2") play_ros2_subscriber(port);
  throw Error("there is no peer " + kind);
}

}  // namespace tagd
