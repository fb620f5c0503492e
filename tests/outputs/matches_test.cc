#include <gmock/gmock.h>

#include <iostream>

#include "base/bytes.h"
#include "formats/recording/recording_names.h"
#include "outputs/recording/recording_schedule.h"
#include "pipeline/frame_processor.h"
#include "pipeline/source.h"
#include "sources/recording/recording_reader.h"
#include "tests/support/expectations.h"
#include "tests/support/outputs_fixture.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const RobotState kAway = {};
const RobotState kInThePit = {.time_us = 5, .is_enabled = false, .is_autonomous = false};
const RobotState kDriving = {.time_us = 5, .is_enabled = true, .is_autonomous = false};

/// Plays a day in simulated time.
class Matches : public OutputsTest {
 protected:
  struct Contents {
    std::int64_t results = 0;
    std::int64_t pictures = 0;
    double seconds = 0;
  };

  Matches() { use_picture(std::string(1000, 'j')); }

  void use_picture(const std::string& jpeg) {
    frame_.buffer =
        std::make_shared<FrameBuffer>(CameraImage{as_bytes(jpeg), Compression::kJpeg}, pool_);
  }

  void follow_the_robot(const std::string& more_keys = "") {
    apply("networktables: {server: '127.0.0.1:1'}\nrecord: {folder: out, while_enabled: true, " +
          more_keys + "}");
  }

  [[nodiscard]] OutputStatus recorder() const { return outputs_.status().back(); }

  void pass(nanoseconds span, const RobotState& robot) { pass(span, robot, frame_time_); }

  void pass(nanoseconds span, const RobotState& robot, nanoseconds frame_time) {
    for (const nanoseconds end = now_ + span; now_ < end; now_ += frame_time) {
      frame_.time = now_;
      report_.capture_ns = now_.count();
      for (const std::string& camera : cameras_) {
        report_.source = camera;
        outputs_.publish({.frame = frame_,
                          .report = report_,
                          .pose_inputs = report_.lens ? std::optional(PoseInputs()) : std::nullopt,
                          .captured = now_,
                          .robot = robot});
      }
      if (++report_.frame % 200 == 0) wait_for_the_disk();
    }
    wait_for_the_disk();
  }

  void wait_for_the_disk() {
    ASSERT_TRUE(eventually([&] { return recorder().queued == 0; }));
  }

  static RobotState on_field(int number, bool is_enabled, bool is_autonomous = false) {
    return {5, is_enabled, is_autonomous, Match{"CASJ", MatchType::kQualification, number, 1}};
  }

  /// It is enabled for 163 s, from first to last.
  void play_match(int number) {
    pass(10s, on_field(number, false, true));
    pass(20s, on_field(number, true, true));
    pass(3s, on_field(number, false));
    pass(140s, on_field(number, true));
    pass(10s, on_field(number, false));
  }

  /// Oldest first.
  [[nodiscard]] std::vector<std::string> files() const {
    std::vector<std::string> names;
    for (const StoredRecording& one : recordings_in(folder_.path("out")))
      names.insert(names.begin(), one.file_name);
    return names;
  }

  [[nodiscard]] Contents contents_of(const std::string& name) const {
    Contents contents;
    std::optional<std::uint64_t> start_ns;
    const std::unique_ptr<Bag> bag = open_bag(folder_.path("out/" + name));
    while (const std::optional<McapMessage> message = bag->next()) {
      contents.results += message->channel->topic.ends_with(kResultTopic);
      contents.pictures += is_image_type(message->channel->type);
      if (!start_ns) start_ns = message->time_ns;
      contents.seconds = 1e-9 * static_cast<double>(message->time_ns - *start_ns);
    }
    return contents;
  }

  HttpResponse patch(const std::string& name, const std::string& body) {
    const std::vector<Route> routes = outputs_.routes();
    const Route& route = *std::ranges::find(routes, "PATCH", &Route::method);
    return std::get<DiskWork>(
        route.answer({.method = "PATCH", .path = "/api/recordings/" + name, .body = body}))();
  }

  std::vector<std::string> cameras_ = {"front"};
  nanoseconds frame_time_ = 250ms;
  nanoseconds now_ = 1h;
};

/// Four cameras on the shipped settings.
class EventDay : public Matches {
 protected:
  /// The settings' sizes are divided by `scale`. Returns the matches that are left, oldest first.
  std::vector<StoredRecording> play(double scale) {
    cameras_ = {"front", "rear", "left", "right"};
    apply("networktables: {server: '127.0.0.1:1'}\nrecord:\n  folder: out\n" + shipped_keys(scale));
    for (int number = 1; number <= 12; ++number) {
      pass(20min, kAway, 20s);
      pass(20min, kInThePit, 20s);
      pass(2min, kDriving);
      pass(10s, kInThePit);
      play_match(number);
      minutes_left_.push_back(recorder().recorder->minutes_left.value());
    }
    pass(5min, kDriving);
    outputs_.close();

    std::int64_t total_bytes = 0;
    std::vector<StoredRecording> matches;
    for (const StoredRecording& one : recordings_in(folder_.path("out"))) {
      total_bytes += one.size_bytes;
      if (one.name.match) matches.insert(matches.begin(), one);
    }
    EXPECT_EQ(recorder().dropped, 0);
    EXPECT_NE(files().front(), "tagd-00000001.mcap") << "the folder never was full";
    EXPECT_LE(total_bytes, 30e9 / scale);
    return matches;
  }

  static std::string shipped_keys(double scale) {
    const std::string shipped = read_file(TAGD_SOURCE_DIR "/config/tagd.yaml");
    const std::size_t start = shipped.find('\n', shipped.find("\nrecord:\n  folder") + 10) + 1;
    std::string keys = shipped.substr(start, shipped.find("\n\n", start) - start);
    for (const std::string key : {"max_file_mb: ", "max_total_mb: "}) {
      const std::size_t at = keys.find(key) + key.size();
      std::size_t digits = 0;
      const double size_mb = std::stod(keys.substr(at), &digits);
      keys.replace(at, digits, std::to_string(size_mb / scale));
    }
    return keys;
  }

  std::vector<double> minutes_left_;  ///< After each match.
};

TEST_F(EventDay, AllTwelveMatchesOutlastHoursOfIdlingAndPractice) {
  frame_time_ = 500ms;
  use_picture(std::string(1200, 'j'));  // Which makes a six-hundredth of real cameras' bytes.
  const std::vector<StoredRecording> matches = play(600);
  ASSERT_EQ(matches.size(), 12);
  for (int i = 0; i < 12; ++i) {
    EXPECT_EQ(matches[i].name.match->number, i + 1);
    EXPECT_NEAR(contents_of(matches[i].file_name).seconds, 173, 1);
  }
  EXPECT_NEAR(minutes_left_[0] - minutes_left_[10], 10 * 173 / 60.0, 4);
}

/// It gives the size in the guide, and needs 30 GB and some minutes.
TEST_F(EventDay, DISABLED_AtFullSize) {
  const CameraSettings camera = load_settings({}, {}).cameras.at(0);
  Fusion fusion;
  FrameProcessor processor(camera, fusion);
  const Frame frame = camera.kind->open({camera, "sim", pool_})->next().value();
  report_ = processor.process(frame, {}, {}).report;
  frame_time_ = nanoseconds(1s) / 120;
  use_picture(std::string(140'000, 'j'));
  const std::vector<StoredRecording> matches = play(1);
  ASSERT_EQ(matches.size(), 12);
  std::cout << report_.result.detections.size() << " tags a frame, " << matches[0].size_bytes
            << " bytes a match, and " << minutes_left_.back() << " minutes left\n";
}

TEST_F(Matches, EveryResultIsKeptWithPicturesAtTheSetRateAndAMatchStaysTogether) {
  follow_the_robot("before_s: 2, after_s: 0, picture_fps: 1");
  pass(1min, kInThePit);
  EXPECT_EQ(recorder().state, "waiting");
  EXPECT_EQ(recorder().written, 0);
  play_match(12);
  ASSERT_THAT(files(), ElementsAre("tagd-00000001.CASJ-qualification-12.mcap"));
  const Contents contents = contents_of(files()[0]);
  EXPECT_EQ(contents.seconds, 165);
  EXPECT_EQ(contents.results, 165 * 4 + 1);
  EXPECT_EQ(contents.pictures, 165 + 1);
  EXPECT_EQ(recorder().written, contents.results);

  RecordingReader reader(folder_.path("out/" + files()[0]));
  while (const std::optional<RecordedFrame> frame = reader.next())
    ASSERT_EQ(frame->result().value().frame, frame->index);
}

TEST_F(Matches, ALostLinkEndsARecordingOnlyAfterAMatchsLength) {
  follow_the_robot();
  pass(10s, on_field(3, true));
  pass(40s, kAway);
  EXPECT_EQ(recorder().recorder->match, "Qualification 3");
  pass(2s, on_field(3, false));
  pass(10s, on_field(3, true));
  pass(10min, kAway);
  pass(10s, kDriving);
  pass(1s, kInThePit);
  pass(1min, kAway);
  ASSERT_THAT(files(), ElementsAre(HasSubstr("qualification-3"), "tagd-00000002.mcap"));
  EXPECT_NEAR(contents_of(files()[0]).seconds, 62 + 180 + 5, 1);
  EXPECT_NEAR(contents_of(files()[1]).seconds, 20, 1);
}

TEST_F(Matches, TheSwitchRecordsEveryPictureExceptInAMatch) {
  follow_the_robot("before_s: 0, picture_fps: 1");
  outputs_.notify(RecordingAsked{{}, true});
  pass(10s, kInThePit);
  pass(10s, on_field(1, true));
  outputs_.notify(RecordingAsked{{}, false});
  pass(10s, on_field(1, true));
  pass(1min, kInThePit);
  ASSERT_EQ(files().size(), 2);
  EXPECT_EQ(contents_of(files()[0]).pictures, 41);
  EXPECT_EQ(contents_of(files()[1]).pictures, 25);
  EXPECT_EQ(recorder().state, "waiting");
}

TEST_F(Matches, WithoutNetworkTablesItRecordsAllTheTimeAndCanCompress) {
  apply("record: {folder: out, while_enabled: true, picture_fps: 1, compress: true}");
  frame_.buffer =
      std::make_shared<FrameBuffer>(CameraImage{black_, Compression::kNone, 64, 64, 64}, pool_);
  pass(10s, kAway);
  EXPECT_EQ(recorder().state, "recording");
  EXPECT_EQ(contents_of(files().at(0)).pictures, 10);
  EXPECT_EQ(RecordingReader(folder_.path("out/" + files()[0])).next()->topic,
            "/front/image/compressed");
}

TEST_F(Matches, SettingsWithoutTheNewKeysRecordAllUnderPlainNames) {
  apply("networktables: {server: '127.0.0.1:1'}\nrecord: {folder: out}");
  pass(5s, kAway);
  pass(5s, on_field(1, true));
  pass(1min, kInThePit);
  ASSERT_THAT(files(), ElementsAre("tagd-00000001.mcap"));
  EXPECT_EQ(contents_of(files()[0]).pictures, 70 * 4);
}

TEST_F(Matches, TheRestOfAProtectedMatchIsProtected) {
  follow_the_robot("before_s: 0, after_s: 0");
  for (const int number : {1, 1, 2}) {
    pass(2s, on_field(number, true));
    pass(20s, kInThePit);
    patch(files().at(0), R"({"protected": true})");
  }
  EXPECT_THAT(recordings_in(folder_.path("out")),
              ElementsAre(testing::Field(&StoredRecording::is_protected, false),
                          testing::Field(&StoredRecording::is_protected, true),
                          testing::Field(&StoredRecording::is_protected, true)));
}

TEST_F(Matches, ProtectedOnesOutlastMatchesAndMayStopRecording) {
  follow_the_robot("before_s: 0, after_s: 0, max_file_mb: 0.1, max_total_mb: 0.3");
  const auto record = [&](const RobotState& robot) {
    pass(10s, robot);  // About 80 kB.
    pass(1s, kInThePit);
  };
  record(kDriving);
  EXPECT_THAT(patch(files().at(0), R"({"protected": true})").body,
              HasSubstr(R"("protected":true)"));
  EXPECT_EQ(patch(files()[0], R"({"protected": 7})").status, 400);
  EXPECT_EQ(patch("../tagd.yaml", R"({"protected": true})").status, 404);
  for (int number = 1; number <= 3; ++number) record(on_field(number, true));
  EXPECT_THAT(files(), ElementsAre("tagd-00000001.mcap", HasSubstr("-2."), HasSubstr("-3.")));

  for (const std::string& name : files()) patch(name, R"({"protected": true})");
  pass(10s, kDriving);
  EXPECT_THAT(recorder().problem, HasSubstr("unprotect"));
  EXPECT_EQ(recorder().recorder->minutes_left, 0);
  EXPECT_EQ(patch(files()[0], R"({"protected": false})").status, 200);
  EXPECT_TRUE(eventually([&] {
    pass(1s, kDriving);
    return files()[0] != "tagd-00000001.mcap";
  }));
}

TEST_F(Matches, OnASmallDiskPracticeMakesWayForAWholeMatch) {
  follow_the_robot("max_file_mb: 50000000, max_total_mb: 100000000");
  for (const RobotState& robot : {on_field(1, true), kDriving, kDriving, on_field(2, true)}) {
    pass(1s, robot);
    pass(10s, kInThePit);
  }
  EXPECT_THAT(files(), ElementsAre(HasSubstr("01.CASJ"), HasSubstr("04.CASJ")));
}

TEST_F(Matches, OnAFullDiskOnlyAMatchPushesOutAnother) {
  follow_the_robot();
  for (const RobotState& robot : {on_field(1, true), kDriving, kDriving}) {
    pass(1s, robot);
    pass(10s, kInThePit);
  }
  EXPECT_TRUE(delete_a_recording(folder_.path("out"), false));
  EXPECT_FALSE(delete_a_recording(folder_.path("out"), false));
  EXPECT_THAT(files(), ElementsAre(HasSubstr("01.CASJ"), "tagd-00000003.mcap"));
  EXPECT_TRUE(delete_a_recording(folder_.path("out"), true));
  EXPECT_THAT(files(), ElementsAre("tagd-00000003.mcap"));
}

TEST(RecordingNames, HoldAnyMatchSafelyAndNoNameThatAUserMade) {
  const Match hostile = {"../<b>\"Cur ie\xFF\n-9.", MatchType::kElimination, 4, 2};
  const std::string name = to_string(RecordingName{7, hostile});
  EXPECT_EQ(name, "tagd-00000007.bCurie9-elimination-4-replay-2.mcap");
  EXPECT_EQ(label_of(parse_recording_name(name).value().match.value()), "Elimination 4, replay 2");
  EXPECT_TRUE(parse_recording_name(to_string(RecordingName{7, Match()})));
  for (const char* renamed :
       {"tagd-00000007-qualification-12.mcap", "tagd-00000007-CASJ-qualification-12.mcap",
        "tagd-00000007.CASJ-qualification-12-keep.mcap", "tagd-00000007.CASJ-final-1.mcap",
        "tagd-00000007.mcap.protected", "tagd-7.mcap", "keep-00000007.mcap", ""}) {
    EXPECT_FALSE(parse_recording_name(renamed)) << renamed;
  }
}

TEST(RecordingSchedule, HoldsABoundedAmountForARobotThatIsNotEnabled) {
  RecordingSchedule schedule;
  const FrameRecord frame = {.messages = {text_message("", std::string(4 << 20, 'a'))},
                             .attachments = {}};
  Circumstances now = {.time = 1h, .robot = kInThePit, .margins = Margins{60s, 0s}};
  for (int i = 0; i < 40; ++i) ASSERT_THAT(schedule.take(frame, now), IsEmpty());
  now.robot = kDriving;
  EXPECT_EQ(schedule.take(frame, now).size(), RecordingSchedule::kMaxHeldBytes >> 22);
}

}  // namespace
}  // namespace tagd
