#include "service/review/reasons.h"

#include <gtest/gtest.h>

#include "formats/result/json_report.h"

namespace tagd {
namespace {

ParsedFrame frame_without_tags(const std::string& camera) {
  FrameReport report;
  report.source = camera;
  return {{.camera = camera, .json = to_json(report)}, 0};
}

TEST(Reasons, ACameraKeepsALongName) {
  const std::string name = "gst:" + std::string(200, 'a');
  EXPECT_EQ(frame_without_tags(name).report.source, name);
}

TEST(Reasons, ADamagedFrameBeforeGivesNoJump) {
  const ParsedFrame before = frame_without_tags("front");
  ParsedFrame frame = before;
  frame.report.poses.camera = LayoutPose();
  EXPECT_EQ(reasons_for(frame, &before, {}, {}).at(0).tone, Tone::kPlain);
}

}  // namespace
}  // namespace tagd
