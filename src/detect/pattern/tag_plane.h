#pragma once

#include <array>

#include "detect/core/geometry.h"
#include "detect/core/host_device.h"
#include "detect/core/lens.h"

namespace tagd {

using FrameLens = LensMap<float>;

TAGD_HOST_DEVICE Vec2 pixel_of(const FrameLens& lens, Vec2 ray) {
  const auto [x, y] = lens.project({ray.x, ray.y});
  return {x, y};
}

/// Takes four corners through a lens at once, so that a kernel holds one copy of that code.
class CornerRays {
 public:
  Corners rays;

  /// False if the lens has no ray for one of them.
  template <typename Team>
  TAGD_HOST_DEVICE bool find(const Team& team, const FrameLens& lens, const Corners& corners) {
    team.for_each(4, [&](int i) {
      const Vec2 corner = turned(corners, i)[0];
      FrameLens::Vector ray{};
      has_ray_[i] = lens.unproject({corner.x, corner.y}, ray);
      rays[i] = {ray.x, ray.y};
    });
    return all_of(has_ray_[0], has_ray_[1], has_ray_[2], has_ray_[3]);
  }

 private:
  std::array<bool, 4> has_ray_;
};

/// Maps between a frame's pixels and a tag's plane, through the lens. In the plane the unit is a
/// cell, and the tag's centre is the origin.
class TagPlane {
 public:
  /// `rays` are those of the tag's corners.
  TAGD_HOST_DEVICE TagPlane(const FrameLens& lens, const Corners& rays, int border_cells)
      : lens_(lens), to_ray_(rays), side_(static_cast<float>(border_cells)), middle_(center(rays)) {
    const auto [x, y] = lens.project({middle_.x, middle_.y}, slope_);
    middle_px_ = {x, y};
  }

  [[nodiscard]] TAGD_HOST_DEVICE Vec2 ray_of(Vec2 at) const {
    return to_ray_(at * (1 / side_) + Vec2{0.5F, 0.5F});
  }

  [[nodiscard]] TAGD_HOST_DEVICE Vec2 pixel_of(Vec2 at) const { return project(ray_of(at)); }

  /// False if the lens has no ray for the pixel.
  TAGD_HOST_DEVICE bool locate(Vec2 pixel, Vec2& at) const {
    FrameLens::Vector ray{};
    const bool found = lens_.unproject({pixel.x, pixel.y}, ray);
    at = from_ray({ray.x, ray.y});
    return found;
  }

  /// Cheaper than `locate`, and within a fraction of a pixel of it on the tag.
  [[nodiscard]] TAGD_HOST_DEVICE Vec2 locate_roughly(Vec2 pixel) const {
    const Vec2 ray = middle_ + ray_step(pixel - middle_px_);
    return from_ray(ray + ray_step(pixel - project(ray)));
  }

  [[nodiscard]] TAGD_HOST_DEVICE bool is_bent() const { return lens_.distorts(); }

  /// Cheaper still, and right unless the plane is bent.
  [[nodiscard]] TAGD_HOST_DEVICE Vec2 locate_unbent(Vec2 pixel) const {
    return from_ray(middle_ + ray_step(pixel - middle_px_));
  }

  /// For a pixel within about a cell of `near`.
  [[nodiscard]] TAGD_HOST_DEVICE Vec2 locate_near(Vec2 pixel, Vec2 near) const {
    const Vec2 own = pixel_of(near);
    return near +
           Grid{own, pixel_of(near + Vec2{1, 0}) - own, pixel_of(near + Vec2{0, 1}) - own}.inverse(
               pixel);
  }

  /// The steps in the frame that one cell along each of the tag's axes makes.
  struct Axes {
    Vec2 x;
    Vec2 y;

    /// The distance between neighbouring grid lines of constant x, and of constant y.
    [[nodiscard]] TAGD_HOST_DEVICE Vec2 cell_px() const {
      return Vec2{1 / length(y), 1 / length(x)} * cross(x, y);
    }
  };

 private:
  [[nodiscard]] TAGD_HOST_DEVICE Vec2 project(Vec2 ray) const { return tagd::pixel_of(lens_, ray); }

  [[nodiscard]] TAGD_HOST_DEVICE Vec2 ray_step(Vec2 step_px) const {
    return Vec2{cross(step_px, {slope_.by_y.x, slope_.by_y.y}),
                cross({slope_.by_x.x, slope_.by_x.y}, step_px)} *
           (1 / slope_.determinant());
  }

  [[nodiscard]] TAGD_HOST_DEVICE Vec2 from_ray(Vec2 ray) const {
    return (to_ray_.inverse(ray) - Vec2{0.5F, 0.5F}) * side_;
  }

  const FrameLens& lens_;
  Homography to_ray_;
  float side_;
  Vec2 middle_;
  Vec2 middle_px_{};
  FrameLens::Jacobian slope_{};
};

/// Corner i of the square from (-1, -1) to (1, 1), in the order of Corners.
TAGD_HOST_DEVICE Vec2 unit_corner(int i) {
  return {i == 1 || i == 2 ? 1.0F : -1.0F, i >= 2 ? 1.0F : -1.0F};
}

/// Where a tag's four corners and its middle lie in the frame. A team finds them all at once, so
/// that a kernel holds one copy of the lens's code.
class Landmarks {
 public:
  static constexpr int kMiddle = 4;

  /// `reach` is how far from the middle, in cells, the outer corners lie.
  template <typename Team>
  TAGD_HOST_DEVICE void set(const Team& team, const TagPlane& plane, float half_border,
                            float reach) {
    team.for_each((kMiddle + 1) * kKinds, [&](int i) {
      const int place = i / kKinds;
      const int kind = i % kKinds;
      const Vec2 corner = place == kMiddle ? Vec2{} : unit_corner(place);
      const Vec2 unit =
          kind == kSide ? Vec2{corner.x - corner.y, corner.y + corner.x} * 0.5F : corner;
      const auto toward = [kind](Kind more, Kind less) {
        return kind == more ? 0.5F : kind == less ? -0.5F : 0;
      };
      pixels_[place][kind] = plane.pixel_of(unit * (kind == kOuter ? reach : half_border) +
                                            Vec2{toward(kRight, kLeft), toward(kBelow, kAbove)});
    });
  }

  [[nodiscard]] TAGD_HOST_DEVICE Vec2 pixel(int place) const { return pixels_[place][kOwn]; }
  [[nodiscard]] TAGD_HOST_DEVICE Vec2 outer_pixel(int place) const {
    return pixels_[place][kOuter];
  }

  [[nodiscard]] TAGD_HOST_DEVICE TagPlane::Axes axes(int place) const {
    const std::array<Vec2, kKinds>& around = pixels_[place];
    return {around[kRight] - around[kLeft], around[kBelow] - around[kAbove]};
  }

  /// How far the middle of a side is from the line between its corners, at most.
  [[nodiscard]] TAGD_HOST_DEVICE float bow_px() const {
    float most = 0;
    for (int i = 0; i < 4; ++i) {
      const Vec2 chord = pixel((i + 1) % 4) - pixel(i);
      most = greater(most, std::abs(cross(chord, pixels_[i][kSide] - pixel(i))) / length(chord));
    }
    return most;
  }

 private:
  /// The first four are half a cell away. kSide is halfway to the next corner.
  enum Kind : std::uint8_t { kRight, kLeft, kBelow, kAbove, kOwn, kOuter, kSide, kKinds };

  std::array<std::array<Vec2, kKinds>, kMiddle + 1> pixels_;
};

}  // namespace tagd
