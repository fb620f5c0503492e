#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <numeric>

#include "base/clock.h"
#include "tests/support/expectations.h"
#include "tests/support/outputs_fixture.h"
#include "tests/support/udp_peer.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

class Udp : public OutputsTest {
 protected:
  Udp() { send_to("127.0.0.1"); }

  void send_to(const std::string& host) {
    apply("udp: " + host + ':' + std::to_string(peer_.port()));
  }

  [[nodiscard]] std::optional<Heading> heading_at(std::chrono::nanoseconds time) const {
    return inputs_.inputs_for({nullptr, time}).heading;
  }

  UdpPeer peer_;
};

TEST_F(Udp, AResultIsOneDatagramAlsoToAHostByName) {
  publish();
  EXPECT_EQ(peer_.receive(), to_json(report_));
  send_to("localhost");
  report_.frame = 8;
  EXPECT_TRUE(eventually([&] {
    publish();
    return outputs_.status().at(0).written > 0;
  }));
  EXPECT_EQ(peer_.receive(), to_json(report_));
}

TEST_F(Udp, AReceiverCanStillAnswerWhenAnotherIsAdded) {
  publish();
  peer_.receive();
  const UdpPeer other;
  send_to("127.0.0.1:" + std::to_string(other.port()) + ",127.0.0.1");
  ASSERT_EQ(outputs_.status().size(), 2);
  peer_.reply(R"({"ping":1})");
  EXPECT_THAT(peer_.receive(), testing::HasSubstr("pong"));
}

TEST_F(Udp, ALargeResultComesInNumberedPartsThatLoseNoTag) {
  std::vector<int> ids(200);
  std::iota(ids.begin(), ids.end(), 0);
  for (const int id : ids) {
    report_.result.detections.push_back({.id = id});
    report_.poses.tags.emplace_back(TagPose())->error_px = id;
  }
  report_.robot_pose.emplace();
  publish();
  std::vector<int> received;
  for (int part = 1, parts = 1; part <= parts; ++part) {
    const nlohmann::json result = nlohmann::json::parse(peer_.receive());
    EXPECT_EQ(result.at("part"), part);
    EXPECT_TRUE(result.contains("robot_pose"));
    parts = result.at("parts");
    for (const nlohmann::json& tag : result.at("detections")) {
      EXPECT_EQ(tag.at("pose").at("error_px"), received.emplace_back(tag.at("id")));
    }
  }
  EXPECT_EQ(received, ids);
}

TEST_F(Udp, ALargeResultWithoutTagsCountsAsDropped) {
  report_.source.assign(70'000, 'a');
  publish();
  EXPECT_TRUE(eventually([&] { return status().dropped == 1; }));
  EXPECT_THAT(status().problem, testing::HasSubstr("does not fit"));
}

TEST_F(Udp, HeadingsAndPingsComeBackAndTheRestIsCounted) {
  publish();
  peer_.receive();
  const std::vector<std::string> bad = {"",
                                        "[]",
                                        "{",
                                        R"({"heading_rad":"north"})",
                                        R"({"heading_rad":1,"time_ns":-5})",
                                        R"({"heading_rad":1,"age_ms":1e300})",
                                        R"({"heading_rad":1e999})",
                                        std::string(2000, ' ') + R"({"ping":1})"};
  for (const std::string& datagram : bad) peer_.reply(datagram);
  peer_.reply(R"({"heading_rad":0.5,"time_ns":1000})");
  const std::chrono::nanoseconds before = monotonic_now();
  peer_.reply(R"({"heading_rad":-1,"age_ms":2000,"ping":42})");

  const nlohmann::json pong = nlohmann::json::parse(peer_.receive());
  const std::chrono::nanoseconds heard(pong.at("time_ns").get<std::int64_t>());
  EXPECT_EQ(pong.at("pong"), 42);
  EXPECT_GE(heard, before);
  EXPECT_EQ(heading_at(1000ns), (Heading{0.5, 0}));
  EXPECT_EQ(heading_at(heard - 2s), (Heading{-1, 0}));
  EXPECT_EQ(outputs_.status().at(0).malformed, bad.size());
}

}  // namespace
}  // namespace tagd
