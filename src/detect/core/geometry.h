#pragma once

#include <array>
#include <cmath>

#include "detect/core/host_device.h"

namespace tagd {

struct Vec2 {
  float x;
  float y;

  bool operator==(const Vec2&) const = default;
};

TAGD_HOST_DEVICE Vec2 to_vec2(int x, int y) {
  return {static_cast<float>(x), static_cast<float>(y)};
}

TAGD_HOST_DEVICE Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
TAGD_HOST_DEVICE Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
TAGD_HOST_DEVICE Vec2 operator*(Vec2 a, float factor) { return {a.x * factor, a.y * factor}; }
TAGD_HOST_DEVICE float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
/// Positive when b is clockwise from a on the screen, where y points down.
TAGD_HOST_DEVICE float cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
TAGD_HOST_DEVICE float length(Vec2 a) { return std::sqrt(dot(a, a)); }

struct Line {
  Vec2 point;
  Vec2 direction;  ///< Of any length.
};

/// Not finite for parallel lines.
TAGD_HOST_DEVICE Vec2 intersection(const Line& a, const Line& b) {
  return a.point +
         a.direction * (cross(b.point - a.point, b.direction) / cross(a.direction, b.direction));
}

/// Clockwise on the screen. Side i runs from corner i to corner i + 1.
using Corners = std::array<Vec2, 4>;

TAGD_HOST_DEVICE Corners corners_between(const std::array<Line, 4>& sides) {
  return {intersection(sides[3], sides[0]), intersection(sides[0], sides[1]),
          intersection(sides[1], sides[2]), intersection(sides[2], sides[3])};
}

/// The same four, starting `steps` later. Unlike an index, this keeps them in a kernel's registers.
template <typename T>
TAGD_HOST_DEVICE std::array<T, 4> turned(std::array<T, 4> four, int steps = 1) {
  if ((steps & 1) != 0) four = {four[1], four[2], four[3], four[0]};
  if ((steps & 2) != 0) four = {four[2], four[3], four[0], four[1]};
  return four;
}

TAGD_HOST_DEVICE float area(const Corners& corners) {
  return 0.5F * cross(corners[2] - corners[0], corners[3] - corners[1]);
}

/// Where the diagonals cross, which is where a square's centre appears in perspective.
TAGD_HOST_DEVICE Vec2 center(const Corners& corners) {
  return intersection({corners[0], corners[2] - corners[0]}, {corners[1], corners[3] - corners[1]});
}

/// Convex and clockwise, with no angle within 8 degrees of flat. False if a corner is not finite.
TAGD_HOST_DEVICE bool is_proper_quad(Corners corners) {
  constexpr float kMinSineSquared = 0.02F;
  bool proper = true;
  for (int i = 0; i < 4; ++i, corners = turned(corners)) {
    const Vec2 in = corners[1] - corners[0];
    const Vec2 out = corners[2] - corners[1];
    const float turn = cross(in, out);
    proper = proper && turn > 0 && turn * turn > kMinSineSquared * dot(in, in) * dot(out, out);
  }
  return proper;
}

TAGD_HOST_DEVICE bool contains(Corners corners, Vec2 point) {
  bool inside = true;
  for (int i = 0; i < 4; ++i, corners = turned(corners)) {
    inside = inside && cross(corners[1] - corners[0], point - corners[0]) >= 0;
  }
  return inside;
}

struct Box {
  Vec2 low;
  Vec2 high;

  [[nodiscard]] TAGD_HOST_DEVICE Vec2 middle() const { return (low + high) * 0.5F; }
  [[nodiscard]] TAGD_HOST_DEVICE float longer_side() const {
    return greater(high.x - low.x, high.y - low.y);
  }
};

TAGD_HOST_DEVICE Box bounds(const Corners& corners) {
  Box box{corners[0], corners[0]};
  for (const Vec2 corner : corners) {
    box = {{lesser(box.low.x, corner.x), lesser(box.low.y, corner.y)},
           {greater(box.high.x, corner.x), greater(box.high.y, corner.y)}};
  }
  return box;
}

/// Larger on each side by a share of its size, and then by `extra`.
TAGD_HOST_DEVICE Box grown(const Box& box, float share, float extra) {
  const Vec2 more = (box.high - box.low) * share + Vec2{extra, extra};
  return {box.low - more, box.high + more};
}

/// The angle of a vector from the x axis, from -0.5 to 0.5 turns; within 0.001.
TAGD_HOST_DEVICE float near_turns(Vec2 v) {
  const float slant = (std::abs(v.y) - std::abs(v.x)) / (std::abs(v.y) + std::abs(v.x) + 1e-30F);
  const float acute = 0.125F + slant * (0.1547F - 0.0305F * slant * slant);
  const float upper = v.x < 0 ? 0.5F - acute : acute;
  return v.y < 0 ? -upper : upper;
}

/// From one unit vector to another.
TAGD_HOST_DEVICE Vec2 halved_angle(Vec2 v) {
  const Vec2 halved = v.x > 0 ? Vec2{1 + v.x, v.y} : Vec2{v.y, 1 - v.x};
  return halved * (1 / length(halved));
}

/// Where the parabola through three values, a step apart, has its peak; from the middle one.
TAGD_HOST_DEVICE float peak_offset(float before, float own, float after) {
  return clamped(0.5F * (after - before) / (2 * own - before - after + 1e-6F), -0.7F, 0.7F);
}

/// Equal cells without end. The turn from `along_x` to `along_y` is clockwise.
struct Grid {
  Vec2 vertex;
  Vec2 along_x;
  Vec2 along_y;

  TAGD_HOST_DEVICE Vec2 operator()(Vec2 at) const {
    return vertex + along_x * at.x + along_y * at.y;
  }

  [[nodiscard]] TAGD_HOST_DEVICE Vec2 inverse(Vec2 point) const {
    return Vec2{cross(point - vertex, along_y), cross(along_x, point - vertex)} *
           (1 / cross(along_x, along_y));
  }
};

/// The perspective map that takes (0, 0), (1, 0), (1, 1) and (0, 1) to a proper quad's corners.
/// It is kept relative to the first corner, so that float is exact enough anywhere in a frame.
struct Homography {
  Vec2 origin;
  Vec2 along_u;
  Vec2 along_v;
  Vec2 tilt;

  TAGD_HOST_DEVICE explicit Homography(const Corners& corners) : origin(corners[0]) {
    const Vec2 a = corners[1] - corners[2];
    const Vec2 b = corners[3] - corners[2];
    const Vec2 skew = corners[0] - corners[1] - b;
    tilt = Vec2{cross(skew, b), cross(a, skew)} * (1 / cross(a, b));
    along_u = (corners[1] - origin) * (1 + tilt.x);
    along_v = (corners[3] - origin) * (1 + tilt.y);
  }

  TAGD_HOST_DEVICE Vec2 operator()(Vec2 at) const {
    return origin + (along_u * at.x + along_v * at.y) * (1 / (1 + dot(tilt, at)));
  }

  [[nodiscard]] TAGD_HOST_DEVICE Vec2 inverse(Vec2 point) const {
    const Vec2 scaled{cross(point - origin, along_v), cross(along_u, point - origin)};
    return scaled * (1 / (cross(along_u, along_v) - dot(tilt, scaled)));
  }
};

}  // namespace tagd
