#include "tests/support/hard_scene.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "detect/core/team.h"
#include "detect/families/codebook.h"
#include "draw/random.h"
#include "draw/random_scene.h"

namespace tagd {
namespace {

Point random_step(double length, Random& random) {
  const double angle_rad = random.uniform(0, kFullTurnRad);
  return {length * std::cos(angle_rad), length * std::sin(angle_rad)};
}

double side_px(const SceneTag& tag) {
  const Quadrangle& at = tag.corners;
  return (std::hypot(at[0].x - at[2].x, at[0].y - at[2].y) +
          std::hypot(at[1].x - at[3].x, at[1].y - at[3].y)) /
         std::sqrt(8);
}

Point random_point_on(const SceneTag& tag, Random& random) {
  const double u = random.uniform(0.1, 0.9);
  return SquareMap(tag.corners).at(u, random.uniform(0.1, 0.9));
}

/// `along` runs from the middle to an end.
Patch bar(Point middle, Point along, double width_per_length, Random& random) {
  const auto corner = [&](double ahead, double aside) {
    return Point{middle.x + along.x * ahead - along.y * aside,
                 middle.y + along.y * ahead + along.x * aside};
  };
  return {{corner(-1, width_per_length), corner(1, width_per_length), corner(1, -width_per_length),
           corner(-1, -width_per_length)},
          static_cast<float>(random.uniform(0.03, 0.85))};
}

/// A square at any turn comes in from any side, until it hides enough.
Patch cover(const SceneTag& tag, Random& random) {
  constexpr int kSamples = 20;
  const SquareMap map(tag.corners);
  const double share = random.uniform(0.04, 0.22);
  const Point along = random_step(side_px(tag) * random.uniform(0.3, 0.5), random);
  const Point way = random_step(side_px(tag), random);
  for (int percent = 150;; --percent) {
    const Point middle{map.at(0.5, 0.5).x + way.x * percent / 100,
                       map.at(0.5, 0.5).y + way.y * percent / 100};
    int hidden = 0;
    for (int row = 0; row < kSamples; ++row) {
      for (int column = 0; column < kSamples; ++column) {
        const Point at = map.at((column + 0.5) / kSamples, (row + 0.5) / kSamples);
        const Point apart{at.x - middle.x, at.y - middle.y};
        const double reach = std::max(std::abs(apart.x * along.x + apart.y * along.y),
                                      std::abs(apart.x * along.y - apart.y * along.x));
        hidden += static_cast<int>(reach < along.x * along.x + along.y * along.y);
      }
    }
    if (hidden >= share * kSamples * kSamples || percent == 0) return bar(middle, along, 1, random);
  }
}

RandomSceneOptions options_for(Hardship hardship, Random& random) {
  RandomSceneOptions options{.width = 960,
                             .height = 600,
                             .min_side_px = 50,
                             .max_side_px = 110,
                             .clutter_count = 80,
                             .sensor = {.blur_sigma_px = random.uniform(0.5, 1),
                                        .exposure = random.uniform(0.5, 1),
                                        .noise_sigma_levels = 1,
                                        .gamma = 2.2}};
  const auto set_sides = [&](double least_px, double most_px, double max_tilt_deg) {
    options.min_side_px = least_px;
    options.max_side_px = most_px;
    options.max_tilt_deg = max_tilt_deg;
  };
  if (hardship == Hardship::kStreak) {
    set_sides(60, 110, 40);
    options.sensor.streak_px = random_step(random.uniform(14, 30), random);
  } else if (hardship == Hardship::kSoft) {
    set_sides(40, 80, 40);
    options.sensor.blur_sigma_px = random.uniform(2.5, 4);
  } else if (hardship == Hardship::kTiny) {
    set_sides(8, 12, 35);
    options.sensor.blur_sigma_px = random.uniform(0.4, 0.6);
  } else if (hardship == Hardship::kDim) {
    set_sides(14, 40, 65);
    options.sensor.exposure = random.uniform(0.06, 0.2);
    options.sensor.streak_px = random_step(random.uniform(0.5, 4), random);
  }
  return options;
}

Scene scene_of(Hardship hardship, const std::vector<Family>& families, Random& random) {
  RandomSceneOptions options = options_for(hardship, random);
  options.families = families;
  Scene scene = random_scene(options, random.bits());
  for (SceneTag& tag : scene.tags) {
    tag.margin_cells = hardship == Hardship::kTrimmed ? -1 : 0;
    const Point spot = random_point_on(tag, random);
    if (hardship == Hardship::kHidden) {
      scene.covers.push_back(cover(tag, random));
    } else if (hardship == Hardship::kCable) {
      const Point along = random_step(side_px(tag), random);
      scene.covers.push_back(bar(spot, along, 1.5 / side_px(tag), random));
    } else if (hardship == Hardship::kGlare) {
      scene.glares.push_back({spot, side_px(tag) * random.uniform(0.08, 0.18),
                              static_cast<float>(random.uniform(0.6, 2))});
    }
  }
  return scene;
}

}  // namespace

Scene hard_scene(Hardship hardship, std::uint64_t seed, Family family) {
  Random random(seed * kHardshipNames.size() + static_cast<int>(hardship));
  return scene_of(hardship, {family}, random);
}

Scene near_tag_scene(Hardship hardship, std::uint64_t seed) {
  using enum Family;
  static const Codebook kBook(kTag36h11, std::nullopt);
  const CodebookView book = kBook.view();
  Random random(~(seed * kHardshipNames.size() + static_cast<int>(hardship)));
  Scene scene = scene_of(
      hardship,
      {kTag36h11, kTag36h11, kTag36h11, kTag25h9, kTag36h11, kTag36h11, kTag36h11, kTag16h5},
      random);
  const bool is_in_full_view = scene.covers.empty() && scene.glares.empty();
  for (SceneTag& tag : scene.tags) {
    if (tag.family != kTag36h11) continue;
    if (is_in_full_view && random.below(2) == 0) {
      for (const int count = 3 + random.below(3); std::popcount(tag.wrong_bits) < count;)
        tag.wrong_bits |= std::uint64_t{1} << random.below(book.bits);
    }
    while (book.look_up(SoloTeam(), book.codes[tag.id] ^ tag.wrong_bits).found())
      tag.wrong_bits = random.bits() >> (64 - book.bits);
  }
  return scene;
}

}  // namespace tagd
