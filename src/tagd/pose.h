#pragma once

#include <array>
#include <string>
#include <vector>

#include "tagd/family.h"

namespace tagd {

/// Where a frame of reference is in its parent.
struct Pose {
  std::array<double, 3> translation_m = {};
  std::array<double, 4> rotation = {1, 0, 0, 0};  ///< A unit quaternion: w, x, y, z.

  /// `child` is given in this pose's frame. The result is the same place, in this pose's parent. As
  /// in every pose that tagd computes, its rotation's w is not negative.
  [[nodiscard]] TAGD_API Pose compose(const Pose& child) const;

  /// Where the parent is in this pose's own frame.
  [[nodiscard]] TAGD_API Pose inverse() const;

  /// Takes a point from this pose's own frame into its parent.
  [[nodiscard]] TAGD_API std::array<double, 3> transform(
      const std::array<double, 3>& point_m) const;

  bool operator==(const Pose&) const = default;
};

/// Turned by roll about x, then by pitch about y, then by yaw about z, all of the parent. With x
/// forward and z up, a camera that looks upwards has a negative pitch.
TAGD_API Pose pose_from_angles(const std::array<double, 3>& translation_m, double roll_deg,
                               double pitch_deg, double yaw_deg);

/// How far a place may be off: a standard deviation along each axis, and one about each.
struct PoseSigma {
  double shift_m = 0;
  double turn_deg = 0;

  bool operator==(const PoseSigma&) const = default;
};

/// A pose, and how far to trust it.
struct PoseEstimate {
  Pose pose;
  /// By rows: position in metres, then a small rotation about the parent's axes in radians.
  std::array<double, 36> covariance = {};
  double error_px = 0;  ///< The RMS distance of the corners from where the pose puts them.
  /// A pose that is turned by 10 degrees or more is at least a hundredth as likely, or as many tags
  /// speak against this one as for it.
  bool ambiguous = false;

  bool operator==(const PoseEstimate&) const = default;
};

/// A tag (x right, y down, z into it) in the camera (x right, y down, z forward).
struct TagPose : PoseEstimate {
  /// A flat square fits two poses, and this is the less likely. Seen squarely, they are the same.
  Pose alternative;
  double alternative_error_px = 0;
  double likelihood_ratio = 0;  ///< Of the alternative to the pose, from 0 to 1.

  bool operator==(const TagPose&) const = default;
};

/// How far a tag was seen from where the layout and the solved pose put it.
struct TagResidual {
  Family family = Family::kTag36h11;
  int id = 0;
  bool dropped = false;    ///< It contradicts the rest, and has no part in the pose.
  double residual_m = 0;   ///< Of its centre.
  double residual_px = 0;  ///< RMS over its corners, and at most 10,000.
  double distance_m = 0;   ///< From the camera that saw it.

  bool operator==(const TagResidual&) const = default;
};

/// A bundle, with the origin and the axes of its layout, in the camera.
struct BundlePose {
  std::string name;
  TagPose pose;
  std::vector<TagResidual> tags;  ///< Those of it that were seen.

  bool operator==(const BundlePose&) const = default;
};

/// A camera or a robot (x forward, y left, z up) in the layout's frame.
struct LayoutPose : PoseEstimate {
  std::vector<TagResidual> tags;  ///< One for each time that a camera saw a tag of the layout.

  bool operator==(const LayoutPose&) const = default;
};

}  // namespace tagd
