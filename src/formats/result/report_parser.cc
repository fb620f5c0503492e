#include "base/document/document.h"
#include "base/text.h"
#include "formats/result/json_report.h"
#include "pose/checks.h"

namespace tagd {
namespace {

/// A double would round a time in nanoseconds.
std::int64_t long_integer(const Value& value) {
  if (const auto number = parse_integer<std::int64_t>(value.text())) return *number;
  value.refuse("is not a whole number");
}

bool is_set(const Value& object, std::string_view key) {
  return object.find({key}) && object[key].boolean();
}

template <std::size_t kCount>
void read(const Value& list, std::array<double, kCount>& numbers) {
  std::ranges::copy(list.numbers(kCount), numbers.begin());
}

void read(const Value& json, Pose& pose) {
  read(json["translation"], pose.translation_m);
  read(json["rotation"], pose.rotation);
}

void read(const Value& json, PoseEstimate& estimate) {
  read(json, estimate.pose);
  read(json["covariance"], estimate.covariance);
  estimate.error_px = json["error_px"].number();
  estimate.ambiguous = json["ambiguous"].boolean();
}

void read(const Value& json, TagPose& pose) {
  read(json, static_cast<PoseEstimate&>(pose));
  read(json["alternative"], pose.alternative);
  pose.alternative_error_px = json["alternative"]["error_px"].number();
  pose.likelihood_ratio = json["alternative"]["likelihood_ratio"].number();
}

std::vector<TagResidual> tags_of(const Value& json) {
  std::vector<TagResidual> tags;
  for (const Value& id : json["tags"].items()) tags.push_back({.id = id.integer()});
  for (const Value& id : json["dropped_tags"].items())
    tags.push_back({.id = id.integer(), .dropped = true});
  return tags;
}

void read(const Value& json, LayoutPose& pose) {
  read(json, static_cast<PoseEstimate&>(pose));
  pose.tags = tags_of(json);
}

void read(const Value& json, BundlePose& bundle) {
  bundle.name = json["name"].text();
  bundle.tags = tags_of(json);
  read(json["pose"], bundle.pose);
}

void read(const Value& json, RobotPose& pose) {
  read(json, static_cast<LayoutPose&>(pose));
  for (const Value& camera : json["cameras"].items()) pose.cameras.push_back(camera.text());
  pose.heading_used = json["heading_used"].boolean();
  pose.floor_used = json["floor_used"].boolean();
  if (const auto other = json.find({"without_heading"}))
    read(*other, pose.without_heading.emplace());
}

std::vector<Doubt> doubts_of(const Value& pose) {
  std::vector<Doubt> doubts;
  if (!pose.find({"doubts"})) return doubts;
  for (const Value& entry : pose["doubts"].items()) {
    const auto* cause = std::ranges::find(kDoubtCauses, entry["cause"].text());
    if (cause == kDoubtCauses.end()) continue;  // Of a later release.
    const auto camera = entry.find({"camera"});
    doubts.push_back(
        {static_cast<DoubtCause>(cause - kDoubtCauses.begin()), camera ? camera->text() : ""});
  }
  return doubts;
}

Detection detection_of(const Value& json) {
  const std::vector<double> center = json["center"].numbers(2);
  Detection tag = {.family = parse_family(json["family"].text()),
                   .id = json["id"].integer(),
                   .hamming = json["hamming"].integer(),
                   .margin = json["margin"].number(),
                   .center = {center[0], center[1]},
                   .corner_sigma_px = json["corner_sigma_px"].number(),
                   .covered = is_set(json, "covered"),
                   .cut_off = is_set(json, "cut_off")};
  const std::vector<double> corners = json["corners"].numbers(2 * tag.corners.size());
  for (std::size_t i = 0; i < tag.corners.size(); ++i) {
    tag.corners[i] = {corners[2 * i], corners[2 * i + 1]};
  }
  return tag;
}

FrameReport report_of(const Value& result) {
  FrameReport report = {
      .source = result["source"].text(),
      .frame = long_integer(result["frame"]),
      .capture_ns = long_integer(result["capture_ns"]),
      .width = result["width"].integer(),
      .height = result["height"].integer(),
      .backend = result["backend"].text() == "cuda" ? Backend::kCuda : Backend::kCpu,
      .detect_ms = result["detect_ms"].number(),
      .result = {.detections = {}, .buffers_grew = is_set(result, "buffers_grew")}};
  if (const auto topic = result.find({"topic"})) report.topic = topic->text();
  if (const auto time = result.find({"decode_ms"})) report.decode_ms = time->number();
  for (const Value& tag : result["detections"].items()) {
    report.result.detections.push_back(detection_of(tag));
    std::optional<TagPose>& pose = report.poses.tags.emplace_back();
    if (const auto given = tag.find({"pose"})) read(*given, pose.emplace());
  }
  if (const auto bundles = result.find({"bundles"})) {
    for (const Value& bundle : bundles->items()) read(bundle, report.poses.bundles.emplace_back());
  }
  if (const auto pose = result.find({"camera_pose"})) read(*pose, report.poses.camera.emplace());
  if (const auto pose = result.find({"robot_pose"})) {
    read(*pose, report.robot_pose.emplace());
    report.doubts = doubts_of(*pose);
  }
  return report;
}

/// Each is the upper triangle, by rows.
void read_corner_covariances(const Value& list, std::vector<Detection>& tags) {
  const std::vector<Value> triangles = list.items();
  if (triangles.size() != tags.size()) list.refuse("has not one for each detection");
  for (std::size_t i = 0; i < tags.size(); ++i) {
    const std::vector<double> numbers = triangles[i].numbers(36);
    auto& matrix = tags[i].corner_covariance;
    for (std::size_t row = 0, next = 0; row < 8; ++row) {
      for (std::size_t column = row; column < 8; ++column)
        matrix.at(8 * row + column) = matrix.at(8 * column + row) = numbers[next++];
    }
  }
}

Lens lens_of(const Value& json, const FrameReport& report) {
  Lens lens = {report.width,
               report.height,
               is_set(json, "fisheye") ? LensModel::kFisheye : LensModel::kStandard,
               json["fx"].number(),
               json["fy"].number(),
               json["cx"].number(),
               json["cy"].number()};
  read(json["coefficients"], lens.coefficients);
  check_lens(lens);
  return lens;
}

ResultOrigin origin_of(const Value& json) {
  ResultOrigin origin = {std::chrono::nanoseconds(long_integer(json["stamp_ns"])),
                         json["frame_id"].text()};
  if (const auto mount = json.find({"mount"})) {
    read(*mount, origin.mount.emplace());
    check_pose("the mount", *origin.mount);
  }
  if (const auto sigma = json.find({"mount_sigma"})) {
    origin.mount_sigma = {sigma->numbers(2)[0], sigma->numbers(2)[1]};
    check_sigma("the mount", *origin.mount_sigma);
  }
  return origin;
}

}  // namespace

FrameReport parse_report(std::string_view json) {
  const Node root = parse_document(json);
  return report_of(Value(root));
}

PeerResult parse_peer_result(std::string_view json) {
  const Node root = parse_document(json);
  PeerResult peer = {report_of(Value(root)), {}, std::string(json)};
  FrameReport& report = peer.report;
  check_frame_size(report.width, report.height);
  const std::optional<Value> origin = Value(root).find({"origin"});
  if (!origin) return peer;
  peer.origin = origin_of(*origin);
  report.is_mirrored = is_set(*origin, "mirrored");
  if (const auto lens = origin->find({"lens"})) report.lens = lens_of(*lens, report);
  read_corner_covariances((*origin)["corner_covariances"], report.result.detections);
  return peer;
}

}  // namespace tagd
