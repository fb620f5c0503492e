#include <gmock/gmock.h>

#include "formats/result/json_report.h"

namespace tagd {
namespace {

using testing::HasSubstr;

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

TEST(JsonReport, HasTheDocumentedKeys) {
  EXPECT_EQ(to_json(report_with_tags(1)),
            R"({"source":"front","frame":12,"capture_ns":9007199254740993,"width":1280,)"
            R"("height":800,"backend":"cuda","detect_ms":0.14,"detections":[{"family":"tag25h9",)"
            R"("id":7,"hamming":1,"margin":81.25,"center":[2.5,3.0],)"
            R"("corners":[[1.1235,4.0],[4.0,4.0],[4.0,2.0],[-0.5,2.0]],"corner_sigma_px":0.0}]})");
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
  EXPECT_EQ(to_json(parse_report(json)), json);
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

TEST(JsonReport, IsReadBackWithEveryDigitOfItsTime) {
  FrameReport report = report_with_tags(1);
  report.result.detections[0].cut_off = true;
  report.topic = "/front/image";
  report.decode_ms = 1.5;
  const FrameReport read = parse_report(to_json(report));
  EXPECT_EQ(read.capture_ns, 9'007'199'254'740'993);
  EXPECT_EQ(to_json(read), to_json(report));
  EXPECT_THROW(parse_report(R"({"source":"front"})"), InputError);
}

}  // namespace
}  // namespace tagd
