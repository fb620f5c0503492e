#include "publish/json_report.h"

#include <nlohmann/json.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <set>

namespace tagd {
namespace {

using Json = nlohmann::ordered_json;

/// Four decimals are finer than anything that is measured, and keep the lines short.
double rounded(double value) { return std::round(value * 1e4) / 1e4; }

Json describe(Point point) { return Json::array({rounded(point.x), rounded(point.y)}); }

/// A sharp tag is placed to micrometres, and a covariance that is rounded coarsely stops being one.
template <std::size_t Count>
Json describe_exactly(const std::array<double, Count>& values) {
  constexpr int kDigits = 10;
  Json list = Json::array();
  for (double value : values) {
    std::array<char, 32> text;
    const auto written = std::to_chars(text.data(), text.data() + text.size(), value,
                                       std::chars_format::scientific, kDigits - 1);
    std::from_chars(text.data(), written.ptr, value);
    list.push_back(value);
  }
  return list;
}

Json describe_pose(const Pose& pose) {
  return {{"translation", describe_exactly(pose.translation_m)},
          {"rotation", describe_exactly(pose.rotation)}};
}

Json describe_estimate(const PoseEstimate& estimate) {
  Json json = describe_pose(estimate.pose);
  json["covariance"] = describe_exactly(estimate.covariance);
  json["error_px"] = rounded(estimate.error_px);
  json["ambiguous"] = estimate.ambiguous;
  return json;
}

Json describe(const TagPose& pose) {
  Json json = describe_estimate(pose);
  Json& alternative = json["alternative"] = describe_pose(pose.alternative);
  alternative["error_px"] = rounded(pose.alternative_error_px);
  alternative["likelihood_ratio"] = rounded(pose.likelihood_ratio);
  return json;
}

Json describe(const LayoutPose& pose) {
  std::set<int> used;
  std::set<int> dropped;
  for (const TagResidual& tag : pose.tags) (tag.dropped ? dropped : used).insert(tag.id);
  Json json = describe_estimate(pose);
  json["tags"] = used;
  json["dropped_tags"] = dropped;
  return json;
}

Json describe(const RobotPose& pose) {
  Json json = describe(static_cast<const LayoutPose&>(pose));
  json["cameras"] = pose.cameras;
  json["heading_used"] = pose.heading_used;
  json["floor_used"] = pose.floor_used;
  return json;
}

Json describe(const Detection& tag) {
  Json corners = Json::array();
  for (const Point corner : tag.corners) corners.push_back(describe(corner));
  Json json = {{"family", family_name(tag.family)},
               {"id", tag.id},
               {"hamming", tag.hamming},
               {"margin", rounded(tag.margin)},
               {"center", describe(tag.center)},
               {"corners", std::move(corners)},
               {"corner_sigma_px", rounded(tag.corner_sigma_px)}};
  if (tag.covered) json["covered"] = true;
  if (tag.cut_off) json["cut_off"] = true;
  return json;
}

}  // namespace

std::string to_json(const FrameReport& report) {
  Json json = {{"source", report.source},
               {"frame", report.frame},
               {"capture_ns", report.capture_ns},
               {"width", report.width},
               {"height", report.height},
               {"backend", report.backend == Backend::kCuda ? "cuda" : "cpu"},
               {"detect_ms", rounded(report.detect_ms)}};
  if (report.decode_ms > 0) json["decode_ms"] = rounded(report.decode_ms);
  if (!report.topic.empty()) json["topic"] = report.topic;
  if (report.result.buffers_grew) json["buffers_grew"] = true;
  Json& detections = json["detections"] = Json::array();
  for (const Detection& tag : report.result.detections) detections.push_back(describe(tag));
  for (std::size_t i = 0; i < report.poses.tags.size(); ++i) {
    if (const auto& pose = report.poses.tags[i]) detections.at(i)["pose"] = describe(*pose);
  }
  if (report.poses.camera) json["camera_pose"] = describe(*report.poses.camera);
  if (report.robot_pose) json["robot_pose"] = describe(*report.robot_pose);
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace tagd
