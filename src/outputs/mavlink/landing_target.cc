#include "outputs/mavlink/landing_target.h"

#include <cmath>

#include "detect/families/family_table.h"
#include "formats/ros/transforms.h"
#include "outputs/mavlink/mavlink_table.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/settings/pose_table.h"
#include "pose/axes.h"

namespace tagd {
namespace {

/// The two poses that fit a flat target may differ much in their tilt, and hardly in their place.
/// Within this share of the distance, the place counts as sure.
constexpr double kMaxRivalShift = 0.03;

/// From a tag's printed axes, so that a vehicle whose nose is towards its top sees it unturned.
const Pose kTopForward = pose_from_angles({}, 0, 0, -90);

bool is_named(const Detection& tag, const std::string& name) {
  return name == std::to_string(tag.id) || name == tag_frame(tag);
}

bool has_sure_place(const TagPose& pose, std::span<const TagResidual> tags) {
  if (!pose.ambiguous) return true;
  const auto dropped = std::ranges::count(tags, true, &TagResidual::dropped);
  if (dropped > 0 && 2 * dropped >= std::ssize(tags)) return false;
  const auto [x, y, z] = pose.pose.translation_m;
  const auto [rival_x, rival_y, rival_z] = pose.alternative.translation_m;
  return std::hypot(x - rival_x, y - rival_y, z - rival_z) < kMaxRivalShift * std::hypot(x, y, z);
}

/// Whether the name is that of a tag that the camera looks for, and knows the size of.
bool could_place(const CameraSettings& camera, const std::string& name) {
  const int id = std::atoi(name.c_str() + name.find(':') + 1);  // NOLINT(cert-err34-c)
  const std::vector<int>& ids = camera.values[kDetector.ids];
  const PoseSolver solver(pose_options(camera.poses, {.fx = 1, .fy = 1}));
  return (ids.empty() || std::ranges::count(ids, id) > 0) &&
         std::ranges::any_of(camera.values[kDetector.family], [&](Family family) {
           return is_named({.family = family, .id = id}, name) && has_id(family, id) &&
                  solver.tag_size_m(family, id);
         });
}

}  // namespace

TargetFinder::TargetFinder(const Settings& settings)
    : name_(settings.values[kMavlink.landing_target]),
      is_bundle_(std::ranges::count(settings.poses[kPoses.bundles].bundles, name_, &Bundle::name) >
                 0) {
  if (name_.empty()) return;
  bool has_mount = false;
  for (const CameraSettings& camera : settings.cameras) {
    if (!camera.values.has(kCamera.mount) || !camera.has_lens()) continue;
    has_mount = true;
    if (is_bundle_ || could_place(camera, name_))
      mounts_[camera.name] = camera.values[kCamera.mount];
  }
  if (has_target()) return;
  std::string bundles;
  for (const Bundle& bundle : settings.poses[kPoses.bundles].bundles)
    bundles += (bundles.empty() ? "; the bundles are " : ", ") + bundle.name;
  settings.values.fail(
      kMavlink.landing_target,
      has_mount
          ? "'" + name_ +
                "' is neither a bundle, nor a tag that is searched for and has a tag_size" + bundles
          : "it needs a camera with a calibration and a mount; one that looks straight down, "
            "with the top of its picture forward, has --mount=0,0,0,0,90,0");
}

bool TargetFinder::looks_down() const {
  constexpr double kLeastSine = 0.17;  // Of 10 degrees.
  return std::ranges::any_of(mounts_, [](const auto& entry) {
    return Pose{{}, entry.second.rotation}.transform({1, 0, 0})[2] < -kLeastSine;
  });
}

std::optional<TargetSighting> TargetFinder::find(const FrameReport& report) const {
  const auto mount = mounts_.find(report.source);
  if (mount == mounts_.end()) return std::nullopt;
  const Pose camera = kHalfTurnAboutX.compose(mount->second).compose(kOpticalAxes);
  if (is_bundle_) {
    const auto bundle = std::ranges::find(report.poses.bundles, name_, &BundlePose::name);
    if (bundle == report.poses.bundles.end() || !has_sure_place(bundle->pose, bundle->tags))
      return {};
    return TargetSighting{
        camera.compose(bundle->pose.pose).compose(kHalfTurnAboutX).compose(kTopForward),
        !bundle->pose.ambiguous};
  }
  const std::vector<Detection>& tags = report.result.detections;
  const auto is_target = [&](const Detection& tag) { return is_named(tag, name_); };
  if (std::ranges::count_if(tags, is_target) != 1) return std::nullopt;
  const TagPose* tag = report.pose_of(std::ranges::find_if(tags, is_target) - tags.begin());
  if (tag == nullptr || !has_sure_place(*tag, {})) return std::nullopt;
  return TargetSighting{camera.compose(tag->pose).compose(kTopForward), !tag->ambiguous};
}

}  // namespace tagd
