#include "outputs/networktables/networktables.h"

#include <gmock/gmock.h>

#include <atomic>

#include "base/clock.h"
#include "tests/support/expectations.h"
#include "tests/support/fake_robot.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

const std::string kTagIds = "/tagd/cameras/front/tag_ids";

class NetworkTablesTest : public testing::Test {
 protected:
  void connect(const std::vector<std::uint16_t>& ports) {
    NetworkTablesOptions options;
    options.photon.version = PhotonVersion::kOff;  // Its pings would go to a port that is not ours.
    for (const std::uint16_t port : ports) options.servers.push_back({"127.0.0.1", port});
    tables_.emplace(options, inputs_);
  }

  void hear(const RobotInput& input) {
    if (const auto* heading = std::get_if<HeadingSample>(&input)) heading_time_ = heading->time;
    if (const auto* tags = std::get_if<ExcludedTags>(&input)) excluded_count_ = tags->ids.size();
    if (const auto* asked = std::get_if<RecordingAsked>(&input)) is_recording_ = asked->is_on;
    if (std::holds_alternative<MatchBegan>(input)) ++matches_;
  }

  [[nodiscard]] bool results_flow() {
    const std::size_t before = robot_.values_of(kTagIds).size();
    return eventually([&] {
      publish();
      return robot_.values_of(kTagIds).size() > before + 3;
    });
  }

  void publish() {
    ++published_;
    tables_->publish({.frame = {}, .report = report_, .captured = monotonic_now()});
  }

  void send_input(const std::string& name, std::int64_t time_us, const NtValue& value) {
    send_value("/tagd/inputs/" + name, time_us, value);
  }

  void send_value(const std::string& name, std::int64_t time_us, const NtValue& value) {
    const std::int64_t id = ids_.try_emplace(name, 100 + ids_.size()).first->second;
    robot_.send_text(R"([{"method":"announce","params":{"name":")" + name + R"(","id":)" +
                     std::to_string(id) + "}}]");
    std::string message;
    append_nt_value(message, id, time_us, value);
    robot_.send_binary(message);
  }

  FakeRobot robot_;
  std::map<std::string, std::int64_t> ids_;  ///< Of the topics that it has announced.
  FrameReport report_ = {.source = "front", .result = {}};
  std::atomic<std::int64_t> published_ = 0;
  std::atomic<std::chrono::nanoseconds> heading_time_ = {};
  std::atomic<std::size_t> excluded_count_ = 0;
  std::atomic<bool> is_recording_ = false;
  std::atomic<int> matches_ = 0;
  RobotInputLog inputs_{std::bind_front(&NetworkTablesTest::hear, this)};
  std::optional<NetworkTables> tables_;
};

TEST_F(NetworkTablesTest, TakesTheServerThatAnswersAndCountsEachResultOfManyThreads) {
  const FakeRobot stranger("chat");
  connect({stranger.port(), robot_.port()});
  ASSERT_TRUE(results_flow());
  {
    std::array<std::jthread, 4> cameras;
    for (std::jthread& camera : cameras) {
      camera = std::jthread([&] {
        for (int i = 0; i < 500; ++i) publish();
      });
    }
  }
  tables_->close();
  const OutputStatus status = tables_->status().value();
  EXPECT_EQ(status.written + status.dropped, published_);
  EXPECT_EQ(status.queued, 0);
  EXPECT_THAT(status.state, HasSubstr(std::to_string(robot_.port())));
  publish();
  EXPECT_EQ(tables_->status()->dropped, status.dropped + 1);
}

TEST_F(NetworkTablesTest, SaysWhatIsWrongWithAServerAndSpeaksTheOlderVersion) {
  const FakeRobot stranger("chat");
  connect({stranger.port()});
  EXPECT_TRUE(
      eventually([&] { return tables_->status()->problem.ends_with("speak NetworkTables 4"); }));

  const FakeRobot old("networktables.first.wpi.edu");
  connect({old.port()});
  EXPECT_TRUE(eventually([&] { return old.has_topic("/tagd/robot/pose"); }));
}

TEST_F(NetworkTablesTest, AServerThatStopsReadingCostsABoundedQueueAndIsLeft) {
  connect({robot_.port()});
  ASSERT_TRUE(results_flow());
  robot_.is_paused = true;
  report_.result.detections.resize(2 * kMaxPublishedTags);
  EXPECT_TRUE(eventually([&] {
    publish();
    EXPECT_LE(tables_->status()->queued, NetworkTables::kMaxQueuedResults + 1);
    return !tables_->status()->problem.empty();
  }));
  EXPECT_GT(tables_->status()->dropped, 0);
  robot_.is_paused = false;
  EXPECT_TRUE(results_flow());
  EXPECT_GT(robot_.connections, 1);
}

TEST_F(NetworkTablesTest, MalformedMessagesAreCountedAndOnlyAHugeOneCostsTheConnection) {
  connect({robot_.port()});
  ASSERT_TRUE(results_flow());
  robot_.send_text("{");
  robot_.send_text(std::string(100'000, '['));
  robot_.send_binary("\xC1");
  send_input("heading", 5, true);
  send_input("heading", INT64_MAX, 1.0);
  send_input("excluded_tags", 5, std::span<const std::int64_t>(std::array{INT64_MAX}));
  EXPECT_TRUE(eventually([&] { return tables_->status()->malformed == 6; }));
  EXPECT_EQ(robot_.connections, 1);

  robot_.send_text(std::string(NtLink::kMaxMessageBytes + 1, ' '));
  EXPECT_TRUE(eventually([&] { return tables_->status()->malformed == 7; }));
  EXPECT_TRUE(results_flow());
}

TEST_F(NetworkTablesTest, ExcludedTagsLapseWithARobotThatNoLongerNamesThem) {
  connect({robot_.port()});
  ASSERT_TRUE(results_flow());
  const std::array<std::int64_t, 2> ids = {3, 4};
  send_input("excluded_tags", 5, std::span(ids));
  send_input("recording", 5, true);
  send_input("heading", (FakeRobot::kClockLead + 70s) / 1us, 0.5);
  EXPECT_TRUE(eventually([&] { return abs(heading_time_.load() - 70s) < 1s; }));
  EXPECT_TRUE(is_recording_);
  EXPECT_EQ(excluded_count_, 2);

  robot_.is_paused = true;
  EXPECT_TRUE(eventually([&] { return !tables_->status()->problem.empty(); }));
  EXPECT_EQ(excluded_count_, 2);
  robot_.is_paused = false;
  EXPECT_TRUE(eventually([&] { return excluded_count_ == 0; }));
}

TEST_F(NetworkTablesTest, AMatchBeginsWithEachAutonomousPeriodOnAField) {
  connect({robot_.port()});
  ASSERT_TRUE(results_flow());
  // Autonomous in the pits; then on a field: disabled, autonomous twice, teleop, and a next match.
  for (const std::int64_t word : {0x23, 0x32, 0x33, 0x33, 0x31, 0x32, 0x33}) {
    send_value("/FMSInfo/FMSControlData", 5, word);
  }
  send_input("recording", 5, true);
  ASSERT_TRUE(eventually([&] { return is_recording_.load(); }));
  EXPECT_EQ(matches_, 2);
}

TEST_F(NetworkTablesTest, KnowsTheRobotsModeAndMatchUntilTheLinkIsLost) {
  connect({robot_.port()});
  ASSERT_TRUE(results_flow());
  send_value("/DriverStation/EventName", 5, NtText{"\"CASJ\""});
  send_value("/DriverStation/MatchNumber", 5, std::int64_t{12});
  send_value("/DriverStation/ControlWord", 5, NtBytes{"opmode!\x35"});
  ASSERT_TRUE(eventually([&] { return inputs_.robot_at(70s).match.has_value(); }));
  const RobotState state = inputs_.robot_at(70s);
  EXPECT_EQ(state, (RobotState{state.time_us, true, true, Match{"\"CASJ\"", {}, 12}}));
  EXPECT_LT(abs(1us * state.time_us.value() - FakeRobot::kClockLead - 70s), 1s);
  EXPECT_EQ(parse_robot_state(to_json(state)), state);

  robot_.is_paused = true;
  EXPECT_TRUE(eventually([&] { return inputs_.robot_at(70s) == RobotState(); }));
}

TEST_F(NetworkTablesTest, ALayoutOutlastsTheLinkButNotABadOneOrARobotThatForgetsIt) {
  const auto layout = [&] { return inputs_.inputs_for({}).layout; };
  connect({robot_.port()});
  ASSERT_TRUE(results_flow());
  for (const char* text : {"frc2024", "frc1999", "{\"tags\": [{"})
    send_input("layout", 5, NtText{text});
  EXPECT_TRUE(eventually([&] { return tables_->status()->malformed == 2; }));
  EXPECT_FALSE(layout());

  send_input("layout", 5, NtText{"frc2024"});
  ASSERT_TRUE(eventually([&] { return layout() != nullptr; }));
  robot_.is_paused = true;
  EXPECT_TRUE(eventually([&] { return !tables_->status()->problem.empty(); }));
  ASSERT_TRUE(layout());
  EXPECT_EQ(layout()->tags.size(), 16);
  robot_.is_paused = false;
  EXPECT_TRUE(eventually([&] { return !layout(); }));
}

TEST(RobotFeed, AMountOfNoCameraIsNoticedAndTakenOnceThereIsOne) {
  NtSession session;
  RobotInputLog inputs;
  RobotFeed feed(session, "/tagd", inputs);
  feed.follow_mounts({"front"});
  session.take_text(R"([{"method":"announce","params":{"name":"/tagd/inputs/mounts/front","id":1}},
      {"method":"announce","params":{"name":"/tagd/inputs/mounts/back","id":2}},
      {"method":"announce","params":{"name":"/tagd/robot/pose","id":3}}])");
  EXPECT_THAT(session.unread_topics(),
              testing::ElementsAre(testing::Key("/tagd/inputs/mounts/back")));

  // The server does not announce it again.
  feed.follow_mounts({"front", "back"});
  EXPECT_THAT(session.unread_topics(), testing::IsEmpty());
  std::string message;
  append_nt_value(message, 2, 5, NtBytes{struct_of(Pose())});
  EXPECT_EQ(session.take_binary(message, 1s), 0);
  EXPECT_TRUE(inputs.inputs_for({.buffer = {}, .time = 1s, .origin = "back"}).mount);
}

TEST(Streams, AreAnnouncedOnlyWhereADriverCanReachThem) {
  const auto announced = [](const char* listen, const char* own_host) {
    const std::optional<HostPort> address = reachable_address({listen, 5800}, own_host);
    return address ? to_string(*address) : "nothing";
  };
  EXPECT_EQ(announced("0.0.0.0", "10.12.34.11"), "10.12.34.11:5800");
  EXPECT_EQ(announced("10.12.34.12", "10.12.34.11"), "10.12.34.12:5800");
  EXPECT_EQ(announced("127.0.0.1", "10.12.34.11"), "nothing");
  EXPECT_EQ(announced("127.0.0.1", "127.0.0.1"), "127.0.0.1:5800");
  EXPECT_EQ(announced("0.0.0.0", "fd00::1"), "nothing");
}

TEST_F(NetworkTablesTest, TheTopicsOfACameraEndWithIt) {
  connect({robot_.port()});
  ASSERT_TRUE(results_flow());
  CameraStatus rear;
  rear.name = "re\"ar";
  rear.problem = "not UTF-8: \xFF";
  EXPECT_TRUE(eventually([&] {
    tables_->notify(StatusTick{{rear}});
    return !robot_.values_of("/tagd/cameras/re\"ar/problem").empty() && !robot_.has_topic(kTagIds);
  }));
}

}  // namespace
}  // namespace tagd
