#include "service/review/glance.h"

#include <charconv>
#include <cmath>

#include "formats/wpilib/wpilib.h"
#include "tagd/error.h"

namespace tagd {
namespace {

/// Moves through JSON from key to key. No text can pass for a key, since its quotes are escaped.
class Skimmer {
 public:
  explicit Skimmer(std::string_view json) : rest_(json) {}

  /// `key` ends with its quote and colon. Stays where it is if there is no such key.
  bool pass(std::string_view key) {
    const std::size_t start = rest_.find(key);
    if (start != std::string_view::npos) rest_.remove_prefix(start + key.size());
    return start != std::string_view::npos;
  }

  Skimmer& after(std::string_view key) {
    if (!pass(key)) throw InputError("a key is missing");
    return *this;
  }

  /// Passes that text if it comes next.
  bool take(std::string_view text) { return rest_.starts_with(text) && pass(text); }

  /// Passes any comma after it too.
  template <typename Number>
  Number number() {
    Number value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc() || !std::isfinite(value)) throw InputError("a number is missing");
    rest_.remove_prefix(end - rest_.data());
    take(",");
    return value;
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

void read_pose(Skimmer& json, Glance& glance) {
  Pose pose;
  json.after("translation\":[");
  for (double& length_m : pose.translation_m) length_m = json.number<double>();
  json.after("rotation\":[");
  for (double& part : pose.rotation) part = json.number<double>();
  glance.pose = floor_pose_of(pose);
  glance.error_px = json.after("error_px\":").number<double>();
  glance.is_ambiguous = json.after("ambiguous\":").take("true");
  for (json.after("dropped_tags\":["); !json.take("]");)
    glance.dropped_ids.push_back(json.number<int>());
  if (json.pass("doubts\":")) glance.doubts = json.rest();
}

}  // namespace

FloorPose floor_pose_of(const Pose& pose) {
  return {pose.translation_m[0], pose.translation_m[1], yaw_rad(pose)};
}

const LayoutPose* main_pose_of(const FrameReport& report) {
  if (report.robot_pose) return &*report.robot_pose;
  return report.poses.camera ? &*report.poses.camera : nullptr;
}

std::optional<Glance> glance_at(std::string_view text) try {
  Skimmer json(text);
  Glance glance = {json.after("frame\":").number<std::int64_t>()};
  glance.search_ms = json.after("detect_ms\":").number<double>();
  if (json.take("\"decode_ms\":")) glance.search_ms += json.number<double>();
  for (json.after("detections\":["); json.pass("hamming\":");) ++glance.tag_count;
  glance.is_robots = json.pass("robot_pose\":{");
  if (glance.is_robots || json.pass("camera_pose\":{")) read_pose(json, glance);
  return glance;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace tagd
