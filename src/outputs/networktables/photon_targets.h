#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "detect/core/lens.h"
#include "formats/result/frame_report.h"

namespace tagd {

/// A packet counts its lists in a signed byte.
inline constexpr std::size_t kMaxPhotonTargets = 127;

/// A tag in PhotonLib's terms. Its pixel centres are at halves.
struct PhotonTarget {
  int id = 0;
  double yaw_deg = 0;    ///< Positive to the right.
  double pitch_deg = 0;  ///< Positive upwards.
  double area_percent = 0;
  Pose best = {};
  Pose alternative = {};
  double ambiguity = -1;
  Point center = {};
  std::array<Point, 4> enclosing_rectangle = {};
  std::array<Point, 4> corners = {};
};

/// One camera as PhotonLib should see it, so that corners and intrinsics agree on the robot.
class PhotonView {
 public:
  /// Takes the lens and the frame's size.
  explicit PhotonView(const FrameReport& report);

  [[nodiscard]] bool suits(const FrameReport& report) const;

  /// Both are empty without a calibration.
  [[nodiscard]] std::vector<double> intrinsics() const;
  [[nodiscard]] std::vector<double> distortion() const;

  /// The largest first. The robot would solve with unusable tags, so those are left out.
  [[nodiscard]] std::vector<PhotonTarget> targets(const FrameReport& report) const;

 private:
  [[nodiscard]] Point ray_of(Point pixel) const;
  [[nodiscard]] Point to_photon(Point pixel) const;

  bool is_calibrated_;
  Lens lens_;
  LensMap<double> map_;
  bool straightens_;  ///< PhotonLib has no such lens model, so it gets a pinhole's corners.
};

}  // namespace tagd
