#include "render/sim_world.h"

#include <bit>
#include <cmath>
#include <numbers>

#include "render/random.h"
#include "tagd/error.h"

namespace tagd {
namespace {

constexpr double kFullTurnRad = 2 * std::numbers::pi;
constexpr Vector3 kRight = {1, 0, 0};
constexpr Vector3 kDown = {0, 1, 0};
constexpr Vector3 kForward = {0, 0, 1};

constexpr double kRoomRadiusM = 2.6;
constexpr double kTagSideM = 0.1651;
constexpr int kTagCount = 24;
constexpr int kPanelCount = 160;
constexpr double kFieldOfViewDeg = 70;

/// A place on the wall, facing the middle of the room.
RigidTransform on_wall(double bearing_rad, double down_m) {
  return RigidTransform::turn(kDown, bearing_rad) *
         RigidTransform::shift({0, down_m, kRoomRadiusM});
}

/// The periods share no factor, so the path hardly repeats.
RigidTransform camera_from_room(double time_s) {
  const auto wave = [&](double period_s) { return std::sin(kFullTurnRad * time_s / period_s); };
  return RigidTransform::turn(kForward, 0.08 * wave(7)) *
         RigidTransform::turn(kRight, 0.05 * wave(5)) *
         RigidTransform::turn(kDown, -kFullTurnRad * time_s / 31) *
         RigidTransform::shift({0.8 * wave(11), 0, 0.8 * wave(17)});
}

}  // namespace

SimWorld::SimWorld(std::span<const Family> families) {
  if (families.empty()) throw InputError("the simulation needs a family");
  Random random(1);
  for (int i = 0; i < kPanelCount; ++i) {
    const double bearing_rad = random.uniform(0, kFullTurnRad);
    panels_.push_back({.room_from_panel = on_wall(bearing_rad, random.uniform(-1.4, 1.4)),
                       .side_m = random.uniform(0.1, 0.8),
                       .light = static_cast<float>(random.uniform(0.05, 0.6))});
  }
  for (int id = 0; id < kTagCount; ++id) {
    const RigidTransform place = on_wall(kFullTurnRad * id / kTagCount, random.uniform(-0.5, 0.5));
    tags_.push_back(
        {.room_from_tag = place * RigidTransform::turn(kDown, random.uniform(-0.4, 0.4)),
         .family = families[id % families.size()],
         .id = id});
  }
}

Scene SimWorld::scene_at(double time_s) const {
  Scene scene = {.background_light = 0.25F,
                 .sensor = {.blur_sigma_px = 0.7, .noise_sigma_levels = 1, .gamma = 1.4},
                 .noise_seed = std::bit_cast<std::uint64_t>(time_s)};
  const PinholeCamera camera = PinholeCamera::centered(scene.width, scene.height, kFieldOfViewDeg);
  const RigidTransform view = camera_from_room(time_s);
  const auto project = [&](const RigidTransform& room_from_square, double side_m) {
    // What is this near to the camera's plane is far out of sight, and may straddle the plane.
    constexpr double kMinDepthM = 0.6;
    const RigidTransform pose = view * room_from_square;
    return pose.translation_m[2] > kMinDepthM ? camera.project_square(pose, side_m) : std::nullopt;
  };
  for (const Panel& panel : panels_) {
    if (const auto corners = project(panel.room_from_panel, panel.side_m)) {
      scene.clutter.push_back({*corners, panel.light});
    }
  }
  for (const Tag& tag : tags_) {
    if (const auto corners = project(tag.room_from_tag, kTagSideM)) {
      scene.tags.push_back({.family = tag.family, .id = tag.id, .corners = *corners});
    }
  }
  return scene;
}

}  // namespace tagd
