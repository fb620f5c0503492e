#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <random>

#include "calibrate/survey/survey.h"
#include "tagd/projector.h"

namespace tagd {

inline double distance_m(const Pose& one, const Pose& other) {
  const auto [x, y, z] = one.inverse().compose(other).translation_m;
  return std::hypot(x, y, z);
}

inline double angle_deg(const Pose& one, const Pose& other) {
  const auto [w, x, y, z] = one.inverse().compose(other).rotation;
  return std::atan2(std::hypot(x, y, z), w) * 360 / std::numbers::pi;
}

inline Pose pose_of(const MountNumbers& mount) {
  return pose_from_angles({mount[0], mount[1], mount[2]}, mount[3], mount[4], mount[5]);
}

inline auto says(const std::string& words) { return testing::Contains(testing::HasSubstr(words)); }

inline const SurveyedTag& tag_of(const SurveyResult& result, int id) {
  for (const SurveyedTag& tag : result.tags) {
    if (tag.place.id == id) return tag;
  }
  throw std::out_of_range("no tag " + std::to_string(id));
}

/// A round room of tags, whose corners are projected with some noise, and never drawn.
class SurveyWorld : public testing::Test {
 protected:
  static constexpr int kTagCount = 16;
  static constexpr double kTagSizeM = 0.16;
  static constexpr Lens kLens = {1280, 800, LensModel::kStandard, 900, 900,
                                 640,  400, {0.05, -0.03}};

  SurveyWorld() {
    for (int id = 0; id < kTagCount; ++id) {
      const double bearing_rad = 2 * std::numbers::pi * id / kTagCount;
      const Pose place = pose_from_angles(
          {4 * std::cos(bearing_rad), 4 * std::sin(bearing_rad), 0.6 + 0.4 * (id % 3)}, 0, 0,
          360.0 * id / kTagCount + 180 + 20 * (id % 2));
      typed_.tags.push_back({id, place});
      tags_.push_back({id, place.compose(pose_of(mistake(0.012, 0.7)))});
    }
  }

  double noise(double sigma) { return sigma * std::normal_distribution<>()(random_); }

  MountNumbers mistake(double sigma_m, double sigma_deg) {
    return {noise(sigma_m),   noise(sigma_m),   noise(sigma_m),
            noise(sigma_deg), noise(sigma_deg), noise(sigma_deg)};
  }

  /// The camera has x forward and z up.
  FrameReport see(const Lens& lens, const Pose& place, std::int64_t capture_ns) {
    const Projector projector(lens);
    FrameReport report = {.source = {}, .capture_ns = capture_ns, .result = {}};
    for (const LayoutTag& tag : tags_) {
      const Pose seen = place.inverse().compose(tag.pose);
      const auto [ahead_m, right_m, up_m] = seen.inverse().translation_m;
      Detection detection = {.id = tag.id, .corner_sigma_px = 0.03};
      bool is_seen = ahead_m > 0.4 * std::hypot(right_m, up_m) && !is_hidden_(tag.id, capture_ns);
      for (int i = 0; i < 4 && is_seen; ++i) {
        const auto [x, y, z] = seen.transform(
            {0, (i % 3 == 0 ? -1 : 1) * kTagSizeM / 2, (i < 2 ? -1 : 1) * kTagSizeM / 2});
        const std::optional<Point> pixel = projector.project({-y, -z, x});
        is_seen = pixel && std::abs(pixel->x - 640) < 630 && std::abs(pixel->y - 400) < 390;
        if (is_seen)
          detection.corners.at(i) = {pixel->x + noise(noise_px_), pixel->y + noise(noise_px_)};
      }
      detection.center = detection.corners[0];
      if (is_seen) report.result.detections.push_back(detection);
    }
    return report;
  }

  void shoot(std::size_t camera, const Lens& lens, const Pose& place, std::int64_t capture_ns) {
    FrameReport report = see(lens, place, capture_ns);
    report.poses = solver_.solve(report.result.detections, kLens.width, kLens.height);
    collector_.add(camera, 0, report, solver_);
  }

  std::mt19937 random_{7};
  Layout typed_;
  std::vector<LayoutTag> tags_;
  double noise_px_ = 0.03;
  std::function<bool(int id, std::int64_t capture_ns)> is_hidden_ = [](int, std::int64_t) {
    return false;
  };
  PoseSolver solver_{{.lens = kLens, .tag_sizes = {{kTagSizeM}}}};
  FrameCollector collector_;
};

}  // namespace tagd
