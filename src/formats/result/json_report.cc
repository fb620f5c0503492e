#include "formats/result/json_report.h"

#include <span>

namespace tagd {
namespace {

/// Finer than anything that is measured, and few enough to keep the lines short.
constexpr int kDecimals = 4;

/// A sharp tag is placed to micrometres, and a covariance that is rounded coarsely stops being one.
constexpr int kPoseDigits = 10;

constexpr std::size_t kBytesPerTag = 1200;  ///< With its pose.

void add_point(JsonWriter& json, Point point) {
  json.open('[').with_decimals(point.x, kDecimals).with_decimals(point.y, kDecimals).close(']');
}

void add_pose_numbers(JsonWriter& json, std::span<const double> values) {
  json.open('[');
  for (const double value : values) json.with_digits(value, kPoseDigits);
  json.close(']');
}

// Each of these adds keys to an object that is open.

void add_keys(JsonWriter& json, const Pose& pose) {
  add_pose_numbers(json.key("translation"), pose.translation_m);
  add_pose_numbers(json.key("rotation"), pose.rotation);
}

void add_keys(JsonWriter& json, const PoseEstimate& estimate) {
  add_keys(json, estimate.pose);
  add_pose_numbers(json.key("covariance"), estimate.covariance);
  json.key("error_px").with_decimals(estimate.error_px, kDecimals);
  json.key("ambiguous").boolean(estimate.ambiguous);
}

void add_keys(JsonWriter& json, const TagPose& pose) {
  add_keys(json, static_cast<const PoseEstimate&>(pose));
  add_keys(json.key("alternative").open('{'), pose.alternative);
  json.key("error_px").with_decimals(pose.alternative_error_px, kDecimals);
  json.key("likelihood_ratio").with_decimals(pose.likelihood_ratio, kDecimals).close('}');
}

void add_keys(JsonWriter& json, const LayoutPose& pose) {
  add_keys(json, static_cast<const PoseEstimate&>(pose));
  json.key("tags").list(tag_ids(pose, TagUse::kUsed));
  json.key("dropped_tags").list(tag_ids(pose, TagUse::kDropped));
}

void add_keys(JsonWriter& json, const RobotPose& pose) {
  add_keys(json, static_cast<const LayoutPose&>(pose));
  json.key("cameras").list(pose.cameras);
  json.key("heading_used").boolean(pose.heading_used);
  json.key("floor_used").boolean(pose.floor_used);
  if (!pose.without_heading) return;
  add_keys(json.key("without_heading").open('{'), *pose.without_heading);
  json.close('}');
}

void add_keys(JsonWriter& json, const Lens& lens) {
  json.key("fisheye").boolean(lens.model == LensModel::kFisheye);
  json.key("fx").exact(lens.fx).key("fy").exact(lens.fy);
  json.key("cx").exact(lens.cx).key("cy").exact(lens.cy);
  add_pose_numbers(json.key("coefficients"), lens.coefficients);
}

void add_bundles(JsonWriter& json, std::span<const BundlePose> bundles) {
  if (bundles.empty()) return;
  json.key("bundles").open('[');
  for (const BundlePose& bundle : bundles) {
    json.open('{').key("name").text(bundle.name);
    json.key("tags").list(tag_ids(bundle, TagUse::kUsed));
    json.key("dropped_tags").list(tag_ids(bundle, TagUse::kDropped));
    add_keys(json.key("pose").open('{'), bundle.pose);
    json.close('}').close('}');
  }
  json.close(']');
}

void add_doubts(JsonWriter& json, std::span<const Doubt> doubts) {
  if (doubts.empty()) return;
  json.key("doubts").open('[');
  for (const Doubt& doubt : doubts)
    json.open('{')
        .key("cause")
        .text(cause_name(doubt.cause))
        .key("camera")
        .text_or_null(doubt.camera)
        .close('}');
  json.close(']');
}

void add_keys(JsonWriter& json, const Detection& tag) {
  json.key("family").text(family_name(tag.family));
  json.key("id").integer(tag.id);
  json.key("hamming").integer(tag.hamming);
  json.key("margin").with_decimals(tag.margin, kDecimals);
  add_point(json.key("center"), tag.center);
  json.key("corners").open('[');
  for (const Point corner : tag.corners) add_point(json, corner);
  json.close(']');
  json.key("corner_sigma_px").with_decimals(tag.corner_sigma_px, kDecimals);
  if (tag.covered) json.key("covered").boolean(true);
  if (tag.cut_off) json.key("cut_off").boolean(true);
}

void add_if_any(JsonWriter& json, std::string_view key, const auto& pose) {
  if (!pose) return;
  add_keys(json.key(key).open('{'), *pose);
  json.close('}');
}

}  // namespace

std::string to_json(const FrameReport& report, const ResultOrigin& origin) {
  JsonWriter json = open_json(report);
  json.key("origin").open('{').key("stamp_ns").integer(origin.stamp.count());
  json.key("frame_id").text(origin.frame_id).key("mirrored").boolean(report.is_mirrored);
  add_if_any(json, "lens", report.lens);
  add_if_any(json, "mount", origin.mount);
  if (const auto& sigma = origin.mount_sigma)
    add_pose_numbers(json.key("mount_sigma"), std::array{sigma->shift_m, sigma->turn_deg});
  json.key("corner_covariances").open('[');
  for (const Detection& tag : report.result.detections) {
    json.open('[');
    for (std::size_t i = 0; i < tag.corner_covariance.size(); ++i) {
      if (i % 8 >= i / 8) json.with_digits(tag.corner_covariance.at(i), kPoseDigits);
    }
    json.close(']');
  }
  return json.close(']').close('}').close('}').take();
}

std::string to_json(const FrameReport& report) { return open_json(report).close('}').take(); }

JsonWriter open_json(const FrameReport& report) {
  JsonWriter json(kBytesPerTag * (report.result.detections.size() + 2));
  json.open('{').key("source").text(report.source);
  json.key("frame").integer(report.frame);
  json.key("capture_ns").integer(report.capture_ns);
  json.key("width").integer(report.width);
  json.key("height").integer(report.height);
  json.key("backend").text(backend_name(report.backend));
  json.key("detect_ms").with_decimals(report.detect_ms, kDecimals);
  if (report.decode_ms > 0) json.key("decode_ms").with_decimals(report.decode_ms, kDecimals);
  if (!report.topic.empty()) json.key("topic").text(report.topic);
  if (report.result.buffers_grew) json.key("buffers_grew").boolean(true);
  json.key("detections").open('[');
  for (std::size_t i = 0; i < report.result.detections.size(); ++i) {
    add_keys(json.open('{'), report.result.detections[i]);
    add_if_any(json, "pose", report.pose_of(i));
    json.close('}');
  }
  json.close(']');
  add_bundles(json, report.poses.bundles);
  add_if_any(json, "camera_pose", report.poses.camera);
  if (report.robot_pose) {
    add_keys(json.key("robot_pose").open('{'), *report.robot_pose);
    add_doubts(json, report.doubts);
    json.close('}');
  }
  return json;
}

}  // namespace tagd
