#include "draw/random_scene.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "detect/families/family_table.h"
#include "draw/random.h"
#include "tagd/error.h"

namespace tagd {
namespace {

constexpr double kFieldOfViewDeg = 70;
constexpr double kGapPx = 2;  // Between two sheets, and between a sheet and the frame's edge.
constexpr int kAttemptsPerTag = 5000;

Point random_pixel(const Scene& scene, Random& random) {
  return {random.uniform(0, scene.width - 1), random.uniform(0, scene.height - 1)};
}

Patch random_patch(const Scene& scene, Random& random) {
  const Point center = random_pixel(scene, random);
  const double half_length = random.uniform(0.01, 0.12) * std::max(scene.width, scene.height);
  const double half_width = half_length * std::pow(random.uniform(0.1, 1), 2);
  const double angle_rad = random.uniform(0, kFullTurnRad);
  const double c = std::cos(angle_rad);
  const double s = std::sin(angle_rad);
  const auto corner = [&](double along, double across) {
    return Point{center.x + c * along - s * across, center.y + s * along + c * across};
  };
  return {.corners = {corner(-half_length, half_width), corner(half_length, half_width),
                      corner(half_length, -half_width), corner(-half_length, -half_width)},
          .light = static_cast<float>(random.uniform(0.05, 0.8))};
}

/// Turns the z axis onto a ray.
RigidTransform face_along(const Vector3& ray) {
  const auto [x, y, z] = ray;
  return RigidTransform::turn({0, 1, 0}, std::atan2(x, z)) *
         RigidTransform::turn({1, 0, 0}, -std::atan2(y, std::hypot(x, z)));
}

/// The pose of a tag with a side of 1 m.
RigidTransform random_pose(const RandomSceneOptions& options, const PinholeCamera& camera,
                           Point pixel, Random& random) {
  const double side_px = random.uniform(options.min_side_px, options.max_side_px);
  const double tilt_deg = random.uniform(0, options.max_tilt_deg);
  const double hinge_rad = random.uniform(0, kFullTurnRad);
  const double roll_rad = random.uniform(0, kFullTurnRad);
  const Vector3 hinge = {std::cos(hinge_rad), std::sin(hinge_rad), 0};
  const Vector3 position_m = camera.unproject(pixel, camera.focal_px / side_px);
  return RigidTransform::shift(position_m) * face_along(position_m) *
         RigidTransform::turn(hinge, tilt_deg * kFullTurnRad / 360) *
         RigidTransform::turn({0, 0, 1}, roll_rad);
}

/// Whether some side of `sheet` has all of `other` at least kGapPx outside it.
bool has_separating_side(const Quadrangle& sheet, const Quadrangle& other) {
  for (int side = 0; side < 4; ++side) {
    const Point from = sheet[side];
    const Point along = {sheet[(side + 1) % 4].x - from.x, sheet[(side + 1) % 4].y - from.y};
    const double least = kGapPx * std::sqrt(along.x * along.x + along.y * along.y);
    const auto is_outside = [&](Point point) {
      return along.x * (point.y - from.y) - along.y * (point.x - from.x) >= least;
    };
    if (std::ranges::all_of(other, is_outside)) return true;
  }
  return false;
}

bool has_room(const Scene& scene, std::span<const Quadrangle> sheets, const Quadrangle& sheet) {
  const auto is_inside = [&](Point point) {
    return std::min({point.x, point.y, scene.width - 1 - point.x, scene.height - 1 - point.y}) >=
           kGapPx;
  };
  const auto is_apart = [&](const Quadrangle& other) {
    return has_separating_side(sheet, other) || has_separating_side(other, sheet);
  };
  return std::ranges::all_of(sheet, is_inside) && std::ranges::all_of(sheets, is_apart);
}

int unused_id(const Scene& scene, Family family, Random& random) {
  const FamilyTable& table = family_table(family);
  if (std::ranges::count(scene.tags, family, &SceneTag::family) == std::ssize(table.codes)) {
    throw InputError(std::string(table.name) + " has too few ids for so many tags");
  }
  while (true) {
    const int id = random.below(std::ssize(table.codes));
    const auto is_same = [&](const SceneTag& tag) { return tag.family == family && tag.id == id; };
    if (std::ranges::none_of(scene.tags, is_same)) return id;
  }
}

SceneTag random_tag(const RandomSceneOptions& options, const Scene& scene,
                    std::span<const Quadrangle> sheets, Random& random) {
  const PinholeCamera camera = PinholeCamera::centered(scene.width, scene.height, kFieldOfViewDeg);
  SceneTag tag;
  tag.family = options.families[scene.tags.size() % options.families.size()];
  tag.id = unused_id(scene, tag.family, random);
  const FamilyTable& table = family_table(tag.family);
  const double sheet_side_m = (table.total_cells + 2 * tag.margin_cells) / table.border_cells;
  for (int attempt = 0; attempt < kAttemptsPerTag; ++attempt) {
    const RigidTransform pose = random_pose(options, camera, random_pixel(scene, random), random);
    const std::optional<Quadrangle> sheet = camera.project_square(pose, sheet_side_m);
    const std::optional<Quadrangle> corners = camera.project_square(pose, 1);
    if (!sheet || !corners || !has_room(scene, sheets, *sheet)) continue;
    tag.corners = *corners;
    return tag;
  }
  throw InputError("only " + std::to_string(scene.tags.size()) + " of " +
                   std::to_string(options.tag_count) + " tags fit in the frame");
}

}  // namespace

Scene random_scene(const RandomSceneOptions& options, std::uint64_t seed) {
  if (options.families.empty()) throw InputError("a random scene needs a family");
  Random random(seed);
  Scene scene = {.width = options.width,
                 .height = options.height,
                 .sensor = options.sensor,
                 .noise_seed = random.bits()};
  std::vector<Quadrangle> sheets;
  for (int i = 0; i < options.tag_count; ++i) {
    scene.tags.push_back(random_tag(options, scene, sheets, random));
    sheets.push_back(paper_outline(scene.tags.back()));
  }
  for (int i = 0; i < options.clutter_count; ++i) {
    scene.clutter.push_back(random_patch(scene, random));
  }
  return scene;
}

}  // namespace tagd
