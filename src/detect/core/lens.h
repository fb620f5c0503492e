#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "detect/core/host_device.h"
#include "tagd/lens.h"

namespace tagd {

/// Maps between rays and the pixels of a raw frame. A ray is (X / Z, Y / Z) in the camera's frame.
/// The default is the identity. Make it on the host, once, and pass it by value.
template <typename Real>
class LensMap {
 public:
  struct Vector {
    Real x;
    Real y;
  };

  /// How the pixel moves with the ray: the columns of the 2 x 2 Jacobian.
  struct Jacobian {
    Vector by_x;
    Vector by_y;

    TAGD_HOST_DEVICE Real determinant() const { return by_x.x * by_y.y - by_x.y * by_y.x; }
  };

  LensMap() = default;

  /// For a lens that passed check_lens and suits the frame; see lens_for_frame.
  explicit LensMap(const Lens& lens)
      : focal_{static_cast<Real>(lens.fx), static_cast<Real>(lens.fy)},
        center_{static_cast<Real>(lens.cx), static_cast<Real>(lens.cy)},
        is_fisheye_(lens.model == LensModel::kFisheye),
        distorts_(is_fisheye_ || lens.coefficients != decltype(lens.coefficients){}) {
    for (std::size_t i = 0; i < k_.size(); ++i) k_[i] = static_cast<Real>(lens.coefficients[i]);
    if (distorts_) reach_squared_ = squared(find_reach());
  }

  /// False for a pinhole, which keeps lines straight.
  TAGD_HOST_DEVICE bool distorts() const { return distorts_; }

  /// Whether the ray is nearer the axis than where the model folds over. Others project to pixels
  /// that mean nothing.
  TAGD_HOST_DEVICE bool reaches(Vector ray) const { return norm_squared(ray) < reach_squared_; }

  TAGD_HOST_DEVICE Vector project(Vector ray) const {
    Jacobian unused;
    return project(ray, unused);
  }

  TAGD_HOST_DEVICE Vector project(Vector ray, Jacobian& jacobian) const {
    Jacobian slope;
    const Vector bent = distort(ray, slope);
    jacobian = {{focal_.x * slope.by_x.x, focal_.y * slope.by_x.y},
                {focal_.x * slope.by_y.x, focal_.y * slope.by_y.y}};
    return {focal_.x * bent.x + center_.x, focal_.y * bent.y + center_.y};
  }

  /// False if no ray lands on the pixel before the model folds over.
  TAGD_HOST_DEVICE bool unproject(Vector pixel, Vector& ray) const {
    const Vector goal = {(pixel.x - center_.x) / focal_.x, (pixel.y - center_.y) / focal_.y};
    ray = goal;
    if (!distorts_) return reaches(ray);

    // Newton's method from the axis, halving each step that does not come nearer.
    ray = {0, 0};
    Vector step = goal;
    Real miss_squared = norm_squared(goal);
    const Real tolerance_squared = squared(kTolerance) * (1 + miss_squared);
    for (int i = 0; i < kMaxSteps && miss_squared > tolerance_squared; ++i) {
      const Vector next = {ray.x + step.x, ray.y + step.y};
      Jacobian slope;
      const Vector bent = distort(next, slope);
      const Vector miss = {goal.x - bent.x, goal.y - bent.y};
      const Real determinant = slope.determinant();
      if (reaches(next) && determinant > 0 && norm_squared(miss) < miss_squared) {
        ray = next;
        miss_squared = norm_squared(miss);
        step = {(slope.by_y.y * miss.x - slope.by_y.x * miss.y) / determinant,
                (slope.by_x.x * miss.y - slope.by_x.y * miss.x) / determinant};
      } else {
        step = {step.x / 2, step.y / 2};
      }
    }
    if (!(miss_squared <= tolerance_squared)) return false;
    ray = {ray.x + step.x, ray.y + step.y};
    return true;
  }

 private:
  static constexpr int kMaxSteps = 40;
  /// Of the last miss that is measured, in focal lengths. One more step follows it.
  static constexpr Real kTolerance = sizeof(Real) == sizeof(float) ? Real(1e-5) : Real(1e-8);

  /// The factor by which a ray's distance from the axis grows, and its slope by that distance
  /// squared.
  struct Gain {
    Real value;
    Real slope;
  };

  TAGD_HOST_DEVICE static Real norm_squared(Vector v) { return v.x * v.x + v.y * v.y; }

  TAGD_HOST_DEVICE Gain standard_gain(Real r2) const {
    const Real above = 1 + r2 * (k_[0] + r2 * (k_[1] + r2 * k_[4]));
    const Real above_slope = k_[0] + r2 * (2 * k_[1] + r2 * 3 * k_[4]);
    const Real per_below = 1 / (1 + r2 * (k_[5] + r2 * (k_[6] + r2 * k_[7])));
    const Real below_slope = k_[5] + r2 * (2 * k_[6] + r2 * 3 * k_[7]);
    const Real gain = above * per_below;
    return {gain, (above_slope - gain * below_slope) * per_below};
  }

  TAGD_HOST_DEVICE Gain fisheye_gain(Real r2) const {
    if (r2 < kTolerance) {  // The series, where the quotients below would cancel.
      const Real slope = k_[0] - Real(1) / 3;
      return {1 + slope * r2, slope};
    }
    const Real r = std::sqrt(r2);
    const Real angle = std::atan(r);
    const Real a2 = angle * angle;
    const Real gain = angle * (1 + a2 * (k_[0] + a2 * (k_[1] + a2 * (k_[2] + a2 * k_[3])))) / r;
    const Real by_angle =
        1 + a2 * (3 * k_[0] + a2 * (5 * k_[1] + a2 * (7 * k_[2] + a2 * 9 * k_[3])));
    return {gain, (by_angle / (1 + r2) - gain) / (2 * r2)};
  }

  TAGD_HOST_DEVICE Gain radial_gain(Real r2) const {
    return is_fisheye_ ? fisheye_gain(r2) : standard_gain(r2);
  }

  TAGD_HOST_DEVICE Vector distort(Vector ray, Jacobian& slope) const {
    slope = {{1, 0}, {0, 1}};
    if (!distorts_) return ray;
    const Real x = ray.x;
    const Real y = ray.y;
    const Real r2 = norm_squared(ray);
    const Gain gain = radial_gain(r2);
    Vector bent = {x * gain.value, y * gain.value};
    Vector by_r2 = {x * gain.slope, y * gain.slope};
    slope = {{gain.value, 0}, {0, gain.value}};
    if (!is_fisheye_) {
      // The tangential terms are a further gain, and with the prism's a shift that grows with r2.
      const Real p1 = k_[2];
      const Real p2 = k_[3];
      const Real tilt = 2 * (p2 * x + p1 * y);
      bent.x += x * tilt + r2 * (p2 + k_[8] + r2 * k_[9]);
      bent.y += y * tilt + r2 * (p1 + k_[10] + r2 * k_[11]);
      by_r2.x += p2 + k_[8] + 2 * r2 * k_[9];
      by_r2.y += p1 + k_[10] + 2 * r2 * k_[11];
      slope = {{gain.value + tilt + 2 * p2 * x, 2 * p2 * y},
               {2 * p1 * x, gain.value + tilt + 2 * p1 * y}};
    }
    slope = {{slope.by_x.x + 2 * x * by_r2.x, slope.by_x.y + 2 * x * by_r2.y},
             {slope.by_y.x + 2 * y * by_r2.x, slope.by_y.y + 2 * y * by_r2.y}};
    return bent;
  }

  /// The distance from the axis at which the image of a ray stops moving outwards, searched to
  /// nearly 89 degrees. Rational fits often have a pole that a zero all but cancels, so a turn
  /// counts only if the image is still further in some steps later.
  Real find_reach() const {
    constexpr int kSteps = 512;
    constexpr int kPatience = 8;
    const auto radius_at = [](int step) { return static_cast<Real>(step) / (kSteps + 8 - step); };
    int last_rising = 0;
    Real previous = 0;
    for (int step = 1; step <= kSteps && step - last_rising <= kPatience; ++step) {
      const Real radius = radius_at(step);
      const Real image = radius * radial_gain(radius * radius).value;
      if (image > previous) last_rising = step;
      previous = image;
    }
    return radius_at(last_rising);
  }

  Vector focal_ = {1, 1};
  Vector center_ = {0, 0};
  std::array<Real, 12> k_ = {};
  Real reach_squared_ = Real(1e30);
  bool is_fisheye_ = false;
  bool distorts_ = false;
};

}  // namespace tagd
