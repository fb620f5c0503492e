#include "tests/calibrate/board_scenes.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "detect/core/lens.h"
#include "draw/bender.h"
#include "draw/random.h"
#include "draw/sheet.h"

namespace tagd {
namespace {

constexpr double kPi = std::numbers::pi;

Quadrangle paper_of(const Board& board, double margin_m) {
  const Point extent_m = board.extent_m();
  return rectangle(-margin_m, -margin_m, extent_m.x + 2 * margin_m, extent_m.y + 2 * margin_m);
}

/// The board faces the camera from along the ray of `pixel`, and is then tilted.
RigidTransform random_pose(const Board& board, const Lens& lens, const Handling& handling,
                           Point pixel, Random& random) {
  LensMap<double>::Vector ray;
  LensMap<double>(lens).unproject({pixel.x, pixel.y}, ray);
  const double off_axis = std::max(std::hypot(ray.x, ray.y), 1e-9);
  const Point extent_m = board.extent_m();
  const double distance_m =
      random.uniform(0.9, 1.1) * extent_m.x * lens.fx / (handling.width_share * lens.width);
  const double hinge_rad = random.uniform(0, 2 * kPi);
  const double tilt_rad = random.uniform(0.5, 1) * handling.tilt_deg * kPi / 180;
  const RigidTransform aim =
      RigidTransform::turn({-ray.y / off_axis, ray.x / off_axis, 0}, std::atan(off_axis));
  return RigidTransform::shift(aim * Vector3{0, 0, distance_m}) *
         (handling.tilt_deg > 0 ? aim : RigidTransform()) *
         RigidTransform::turn({std::cos(hinge_rad), std::sin(hinge_rad), 0}, tilt_rad) *
         RigidTransform::turn({0, 0, 1}, random.uniform(-0.4, 0.4)) *
         RigidTransform::shift({-extent_m.x / 2, -extent_m.y / 2, 0});
}

bool can_be_shown(const BoardScene& scene) {
  return std::ranges::all_of(paper_of(scene.board, 0), [&](Point corner) {
    const auto [x, y, z] = scene.pose * Vector3{corner.x, corner.y, 0};
    const Point pixel = scene.true_pixel(corner);
    const bool is_inside =
        pixel.x > 0 && pixel.y > 0 && pixel.x < scene.lens.width && pixel.y < scene.lens.height;
    return std::hypot(x, y) < 5 * z && (is_inside || scene.board.kind != BoardKind::kChessboard);
  });
}

}  // namespace

Point BoardScene::true_pixel(Point board_m) const {
  const auto [x, y, z] = pose * Vector3{board_m.x, board_m.y, 0};
  const auto pixel = LensMap<double>(lens).project({x / z, y / z});
  return {pixel.x, pixel.y};
}

GrayImage BoardScene::picture(std::uint64_t noise_seed) const {
  const auto seen = [&](Quadrangle shape) {
    for (Point& corner : shape) {
      const auto [x, y, z] = pose * Vector3{corner.x, corner.y, 0};
      corner = {lens.cx + lens.fx * x / z, lens.cy + lens.fy * y / z};
    }
    return shape;
  };
  std::vector<Quadrangle> ink = board_ink(board);
  std::ranges::transform(ink, ink.begin(), seen);
  const Bender bender(lens);
  LightImage light = LightImage::filled(lens.width, lens.height, 0.4F);
  paint(light, bender.bend({seen(paper_of(board, board.pitch_m / 2))}), 0.85F);
  paint(light, bender.bend(ink), 0.06F);
  return expose(light, {.blur_sigma_px = 0.8, .noise_sigma_levels = 1.5, .gamma = 1.6}, noise_seed);
}

std::vector<BoardScene> board_scenes(const Board& board, const Lens& lens,
                                     const Handling& handling) {
  Random random(handling.seed);
  std::vector<BoardScene> scenes;
  for (int view = 0; view < handling.views; ++view) {
    const double angle_rad = 2 * kPi * view / handling.views;
    const Point way = {std::cos(angle_rad), std::sin(angle_rad)};
    double out = handling.spread / std::max(std::abs(way.x), std::abs(way.y));
    if (view % 4 == 0) out /= 3;
    BoardScene scene = {board, lens, {}};
    do {
      const Point pixel = {lens.width * (1 + out * way.x) / 2, lens.height * (1 + out * way.y) / 2};
      scene.pose = random_pose(board, lens, handling, pixel, random);
      out *= 0.97;
    } while (!can_be_shown(scene));
    scenes.push_back(scene);
  }
  return scenes;
}

std::vector<GrayImage> board_pictures(const Board& board, const Lens& lens,
                                      const Handling& handling) {
  std::vector<GrayImage> pictures;
  for (const BoardScene& scene : board_scenes(board, lens, handling)) {
    pictures.push_back(scene.picture(1000 * handling.seed + pictures.size()));
  }
  return pictures;
}

}  // namespace tagd
