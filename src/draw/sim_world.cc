#include "draw/sim_world.h"

#include <bit>
#include <cmath>

#include "draw/random.h"
#include "tagd/error.h"

namespace tagd {
namespace {

constexpr double kRoomRadiusM = 2.6;
constexpr double kTagSideM = 0.1651;
constexpr int kTagCount = 24;
constexpr int kPanelCount = 160;
constexpr int kWidth = 1280;
constexpr int kHeight = 800;
constexpr double kSimFieldOfViewDeg = 70;

/// To x right, y down and z forward, from a camera's axes and into a tag's in a layout.
constexpr RigidTransform kOpticalFromCamera = {{{{0, -1, 0}, {0, 0, -1}, {1, 0, 0}}}};
constexpr RigidTransform kTagFromPrint = {{{{0, 0, -1}, {1, 0, 0}, {0, -1, 0}}}};

PinholeCamera pinhole() { return PinholeCamera::centered(kWidth, kHeight, kSimFieldOfViewDeg); }

/// A place on the wall, facing the middle of the room unless it is turned. Angles are clockwise.
Pose on_wall(double bearing_rad, double below_camera_m, double turn_rad = 0) {
  return pose_from_angles(
      {kRoomRadiusM * std::cos(bearing_rad), -kRoomRadiusM * std::sin(bearing_rad),
       SimWorld::kMount.translation_m[2] - below_camera_m},
      0, 0, 180 - 360 * (bearing_rad + turn_rad) / kFullTurnRad);
}

}  // namespace

SimWorld::SimWorld(std::span<const Family> families) {
  if (families.empty()) throw InputError("the simulation needs a family");
  Random random(1);
  for (int i = 0; i < kPanelCount; ++i) {
    const double bearing_rad = random.uniform(0, kFullTurnRad);
    panels_.push_back({.pose = on_wall(bearing_rad, random.uniform(-1.4, 1.4)),
                       .side_m = random.uniform(0.1, 0.8),
                       .light = static_cast<float>(random.uniform(0.05, 0.6))});
  }
  for (int id = 0; id < kTagCount; ++id) {
    const double below_camera_m = random.uniform(-0.5, 0.5);
    layout_.tags.push_back(
        {.id = id,
         .pose = on_wall(kFullTurnRad * id / kTagCount, below_camera_m, random.uniform(-0.4, 0.4)),
         .family = families[id % families.size()],
         .size_m = kTagSideM});
  }
}

Lens SimWorld::lens() {
  const auto [focal_px, center] = pinhole();
  return {kWidth, kHeight, LensModel::kStandard, focal_px, focal_px, center.x, center.y};
}

Pose SimWorld::robot_at(double time_s) {
  // The periods share no factor, so the path hardly repeats.
  const auto wave = [&](double period_s) { return std::sin(kFullTurnRad * time_s / period_s); };
  return pose_from_angles({-0.8 * wave(17), 0.8 * wave(11), 0}, 0, 0, -360 * time_s / 31);
}

Scene SimWorld::scene_at(double time_s, const Pose& mount) const {
  return scene_from(robot_at(time_s), mount, std::bit_cast<std::uint64_t>(time_s));
}

Scene SimWorld::scene_from(const Pose& robot, const Pose& mount, std::uint64_t noise_seed) const {
  Scene scene = {.width = kWidth,
                 .height = kHeight,
                 .background_light = 0.25F,
                 .sensor = {.blur_sigma_px = 0.7, .noise_sigma_levels = 1, .gamma = 1.4},
                 .noise_seed = noise_seed};
  const PinholeCamera camera = pinhole();
  const RigidTransform view =
      kOpticalFromCamera * (RigidTransform::of(robot) * RigidTransform::of(mount)).inverse();
  const auto project = [&](const Pose& square, double side_m) {
    // What is this near to the camera's plane is far out of sight, and may straddle the plane.
    constexpr double kMinDepthM = 0.6;
    const RigidTransform pose = view * RigidTransform::of(square) * kTagFromPrint;
    return pose.translation_m[2] > kMinDepthM ? camera.project_square(pose, side_m) : std::nullopt;
  };
  for (const Panel& panel : panels_) {
    if (const auto corners = project(panel.pose, panel.side_m)) {
      scene.clutter.push_back({*corners, panel.light});
    }
  }
  for (const LayoutTag& tag : layout_.tags) {
    if (const auto corners = project(tag.pose, kTagSideM)) {
      scene.tags.push_back({.family = *tag.family, .id = tag.id, .corners = *corners});
    }
  }
  return scene;
}

}  // namespace tagd
