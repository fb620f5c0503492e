#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmath>

#include "base/document/json_writer.h"
#include "formats/result/json_report.h"
#include "outputs/jsonl/line_writer.h"
#include "tests/support/files.h"

namespace tagd {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

FrameReport report_with_tags(int count) {
  const Detection tag = {.family = Family::kTag25h9,
                         .id = 7,
                         .hamming = 1,
                         .margin = 81.25,
                         .center = {2.5, 3},
                         .corners = {{{1.123456, 4}, {4, 4}, {4, 2}, {-0.5, 2}}}};
  return {.source = "front",
          .frame = 12,
          .capture_ns = 9'007'199'254'740'993,
          .width = 1280,
          .height = 800,
          .backend = Backend::kCuda,
          .detect_ms = 0.14,
          .result = {.detections = std::vector(count, tag)}};
}

JsonLine line_with_tags(int count) { return JsonLine(to_json(report_with_tags(count))); }

TEST(JsonReport, HasTheDocumentedKeys) {
  EXPECT_EQ(to_json(report_with_tags(1)),
            R"({"source":"front","frame":12,"capture_ns":9007199254740993,"width":1280,)"
            R"("height":800,"backend":"cuda","detect_ms":0.14,"detections":[{"family":"tag25h9",)"
            R"("id":7,"hamming":1,"margin":81.25,"center":[2.5,3.0],)"
            R"("corners":[[1.1235,4.0],[4.0,4.0],[4.0,2.0],[-0.5,2.0]],"corner_sigma_px":0.0}]})");
}

TEST(JsonWriter, NumbersOfEverySizeKeepTheirDigits) {
  for (double value = 1.1e-98; std::abs(value) < 1e98; value *= -1.0371) {
    EXPECT_NEAR(std::stod(JsonWriter().with_digits(value, 10).take()) / value, 1, 5.01e-10);
    EXPECT_NEAR(std::stod(JsonWriter().with_decimals(value, 4).take()), value,
                5.01e-5 + std::abs(value) * 1e-14);
  }
  JsonWriter json;
  for (const double value : {0.0, -0.5, 1000.0, 0.99999999999, 1e-4, 9.99999999999e-7, 1e12})
    json.with_digits(value, 10);
  json.with_decimals(-1e-9, 4).with_decimals(NAN, 4).with_digits(-INFINITY, 10);
  EXPECT_EQ(json.take(), "0.0,-0.5,1000.0,1.0,0.0001,10.0e-7,1.0e12,0.0,null,null");
}

TEST(JsonReport, SaysWhenATagIsPartlyHidden) {
  FrameReport report = report_with_tags(2);
  report.result.detections[0].covered = true;
  report.result.detections[1].cut_off = true;
  report.result.detections[1].corner_sigma_px = 0.25;
  EXPECT_THAT(to_json(report), HasSubstr(R"("corner_sigma_px":0.0,"covered":true})"));
  EXPECT_THAT(to_json(report), HasSubstr(R"("corner_sigma_px":0.25,"cut_off":true})"));
}

TEST(JsonReport, HasTheDocumentedKeysOfPoses) {
  const PoseEstimate estimate = {
      .pose = {.translation_m = {1, 2, 1.0 / 3}}, .covariance = {1.25e-12}, .error_px = 0.5};
  const LayoutPose in_layout = {estimate, {{.id = 9}, {.id = 3, .dropped = true}, {.id = 9}}};
  FrameReport report = report_with_tags(2);
  report.poses.tags = {std::nullopt, TagPose{estimate, Pose{}, 0.75, 0.125}};
  report.poses.camera = in_layout;
  report.robot_pose = {in_layout, {"front"}, true, false};

  const std::string json = to_json(report);
  EXPECT_THAT(json, HasSubstr(R"("corner_sigma_px":0.0},{)"));
  EXPECT_THAT(json, HasSubstr(R"("pose":{"translation":[1.0,2.0,0.3333333333],)"
                              R"("rotation":[1.0,0.0,0.0,0.0],"covariance":[1.25e-12,0.0,)"));
  EXPECT_THAT(json, HasSubstr(R"("error_px":0.5,"ambiguous":false,"alternative":{"translation":)"));
  EXPECT_THAT(json, HasSubstr(R"("error_px":0.75,"likelihood_ratio":0.125}}}],"camera_pose":{)"));
  EXPECT_THAT(json, HasSubstr(R"("tags":[9],"dropped_tags":[3]},"robot_pose":{)"));
  EXPECT_THAT(json, HasSubstr(R"("cameras":["front"],"heading_used":true,"floor_used":false}})"));
}

TEST(JsonReport, SaysWhenBuffersGrew) {
  FrameReport report = report_with_tags(0);
  report.result.buffers_grew = true;
  EXPECT_THAT(to_json(report), HasSubstr(R"("buffers_grew":true,"detections":[]})"));
}

TEST(JsonReport, KeepsAnyNameAsText) {
  FrameReport report;
  report.source = "é \"a\"\\\n\xff.png";
  EXPECT_THAT(to_json(report), HasSubstr("\"é \\\"a\\\"\\\\\\n\uFFFD.png\""));
}

TEST(JsonLinesOutput, ReplacesTheFileAndWritesEachLineAtOnce) {
  TempFolder folder;
  const std::string path = folder.write("out.jsonl", std::string(100'000, 'x'));
  JsonLinesOutput output(path);
  output.publish(line_with_tags(500));
  output.publish(line_with_tags(0));
  EXPECT_EQ(read_file(path),
            to_json(report_with_tags(500)) + '\n' + to_json(report_with_tags(0)) + '\n');
}

TEST(JsonLinesOutput, NamesTheFileAndTheCauseOfAFailure) {
  EXPECT_THAT([] { JsonLinesOutput(TempFolder().path("no/out")); },
              ThrowsMessage<Error>(HasSubstr("no/out: No such file")));
  EXPECT_THAT([] { JsonLinesOutput("/dev/full").publish(line_with_tags(0)); },
              ThrowsMessage<Error>(HasSubstr("/dev/full: No space left")));
}

TEST(JsonLinesOutput, APipeTakesWhatFitsAtOnceAndTheRestLater) {
  const TempFolder folder;
  JsonLine small = line_with_tags(1);
  EXPECT_FALSE(JsonLinesOutput(folder.path("file")).try_publish(small));

  const std::string path = folder.path("pipe");
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const int reader = open(path.c_str(), O_RDWR | O_CLOEXEC);
  const auto drain = [&] {
    std::string bytes(1 << 20, 0);
    return bytes.substr(0, read(reader, bytes.data(), bytes.size()));
  };
  fcntl(reader, F_SETPIPE_SZ, 1 << 16);
  JsonLinesOutput output(path);
  JsonLine large = line_with_tags(500);
  EXPECT_TRUE(output.try_publish(small));
  EXPECT_FALSE(output.try_publish(large));
  const std::string start = drain();
  output.publish(large);
  EXPECT_EQ(start + drain(), small.text + large.text);
  close(reader);
}

TEST(JsonLinesOutput, AStopEndsTheWaitForAStuckReader) {
  const TempFolder folder;
  const std::string path = folder.path("pipe");
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const int reader = open(path.c_str(), O_RDONLY | O_NONBLOCK);
  JsonLinesOutput output(path);
  std::stop_source stop;
  stop.request_stop();
  output.publish(line_with_tags(1), stop.get_token());
  EXPECT_FALSE(output.is_abandoned());
  output.publish(line_with_tags(20'000), stop.get_token());
  EXPECT_TRUE(output.is_abandoned());
  close(reader);
}

}  // namespace
}  // namespace tagd
