#include "service/review/parsed_frame.h"

#include <algorithm>

#include "base/document/json_writer.h"
#include "formats/recording/pose_inputs.h"
#include "formats/recording/recording_names.h"
#include "formats/result/json_report.h"
#include "formats/result/mirror.h"
#include "formats/ros/transforms.h"
#include "pose/axes.h"
#include "tagd/calibration.h"
#include "tagd/projector.h"

namespace tagd {

RecordedSetup RecordedSetup::of(const McapMap& attachments) {
  RecordedSetup setup;
  for (const auto& [name, text] : attachments) {
    try {
      if (name == kLayoutAttachment) setup.layout = parse_layout(text);
      if (name.ends_with(kCalibrationEnding)) {
        setup.lenses[as_utf8(name.substr(0, name.size() - kCalibrationEnding.size()))] =
            parse_calibration(text).lens;
      }
    } catch (const InputError&) {
      // The reasons then have fewer figures.
    }
  }
  return setup;
}

ParsedFrame::ParsedFrame(const RecordedResult& frame, std::int64_t frame_position_us)
    : position_us(frame_position_us), report(parse_report(frame.json)) {
  // The parser cuts long texts, and a camera that is named by its pipeline has a long name.
  const std::string cut_name = std::exchange(report.source, as_utf8(frame.camera));
  for (Doubt& doubt : report.doubts) {
    if (doubt.camera == cut_name) doubt.camera = report.source;
  }
  if (const std::optional<PoseInputs> inputs =
          parse_pose_inputs(frame.inputs_json, [] { return nullptr; })) {
    excluded_ids = inputs->excluded_ids;
    has_heading = inputs->heading.has_value();
  }
  if (frame.transforms.empty()) return;
  for (const RosTransform& transform : parse_transforms(frame.transforms)) {
    if (transform.parent == "base_link" && transform.child == report.source) mount = transform.pose;
  }
}

const LayoutTag* in_layout(const Detection& tag, const Layout& layout) {
  const auto found = std::ranges::find_if(layout.tags, [&](const LayoutTag& known) {
    return known.id == tag.id && known.family.value_or(tag.family) == tag.family;
  });
  return found == layout.tags.end() ? nullptr : &*found;
}

std::optional<Pose> expected_pose(const ParsedFrame& frame, const Detection& tag,
                                  const Layout& layout) {
  const FrameReport& report = frame.report;
  const LayoutTag* known = in_layout(tag, layout);
  std::optional<Pose> camera;
  if (report.robot_pose && frame.mount) {
    camera = report.robot_pose->pose.compose(*frame.mount);
  } else if (report.poses.camera &&
             std::ranges::count(tag_ids(*report.poses.camera, TagUse::kDropped), tag.id) > 0) {
    camera = report.poses.camera->pose.compose(kOpticalAxes);
  }
  if (known == nullptr || !camera) return std::nullopt;
  return camera->inverse().compose(known->pose).compose(kPrintedAxes);
}

std::optional<Point> expected_place(const ParsedFrame& frame, const Detection& tag,
                                    const RecordedSetup& setup) try {
  const FrameReport& report = frame.report;
  const auto lens = setup.lenses.find(report.source);
  const std::optional<Pose> pose = expected_pose(frame, tag, setup.layout);
  if (lens == setup.lenses.end() || !pose) return std::nullopt;
  // The corners of a tag in a mirrored picture go round the other way.
  const auto [a, b, c, d] = tag.corners;
  const bool is_mirrored = (c.x - a.x) * (d.y - b.y) - (c.y - a.y) * (d.x - b.x) > 0;
  const Lens scaled = lens_for_frame(lens->second, report.width, report.height);
  const auto place =
      Projector(is_mirrored ? mirror_of(scaled) : scaled).project(pose->translation_m);
  return place && is_mirrored ? mirror_of(*place, report.width) : place;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace tagd
