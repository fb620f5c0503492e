#pragma once

#include <Eigen/Cholesky>
#include <optional>
#include <vector>

#include "pose/camera_view.h"
#include "tagd/robot_solver.h"

// The least-squares problem of a body, which is a camera or a robot, that sees many tags.
//
// The unknowns are a step of the body's pose, and the errors that many corners share: each lens's
// and, for a robot, each mount's and that of its speed. Those are counted in standard deviations,
// so each has a prior of 1, and one that is set to zero simply has no effect.

namespace tagd {

/// A tag with more than this chi squared contradicts the rest: honest ones do once in 5,000. Above
/// it, the loss grows only with the logarithm.
inline constexpr double kMaxTagCost = 30;

struct PlacedView {
  const CameraView* view;
  Rigid body_from_camera;  ///< With the camera's optical axes.
  double delay_s = 0;      ///< From the time of the pose to the capture.
  Vec6 mount_sigmas = Vec6::Zero();
};

/// Metres a second along the layout's axes, then radians a second about the body's.
struct Speed {
  Vec6 mean = Vec6::Zero();
  Vec6 sigmas = Vec6::Zero();
};

struct JointProblem {
  std::vector<PlacedView> views;
  bool is_robot = false;  ///< Only then do the speed and the mounts count.
  Speed speed = {};
  bool on_floor = false;
  std::optional<Heading> heading = std::nullopt;  ///< With all of its error in the deviation.

  /// If there is one, each linearisation counts it down, and none is made once it is 0.
  int* effort = nullptr;
};

/// The problem, linearised at one value of the unknowns.
struct JointPoint {
  /// A view's own unknowns: a step of the world about its camera, and its lens's errors.
  static constexpr int kLocal = 6 + kLensErrors;

  struct Tag {
    int view;
    const Sighting* sighting;
    bool dropped = false;
    bool is_in_sight = false;    ///< If not, the pose puts it where the camera cannot see.
    Vec8 errors = Vec8::Zero();  ///< Whitened, as is the Jacobian.
    Eigen::Matrix<double, 8, kLocal> by_local = decltype(by_local)::Zero();
    double cost = 0;  ///< Chi squared.
    double residual_m = 0;
    double residual_px = 0;
  };

  Rigid layout_from_body;
  Eigen::VectorXd unknowns;  ///< The first six are always zero, since the pose holds them.
  std::vector<Tag> tags;
  std::vector<Eigen::MatrixXd> local_by_unknowns;  ///< For each view.
  /// Not default-constructed: Eigen leaves such a one with an unset status, which a copy reads.
  Eigen::LLT<Eigen::MatrixXd> information{Eigen::MatrixXd::Identity(1, 1)};
  Eigen::VectorXd step;
  double cost = 0;  ///< Of the priors, and the loss of the tags that are not dropped.
  double gain = 0;
};

/// Where a camera is at its capture, if the mount and the speed are as given.
Rigid body_from_camera_at_capture(const PlacedView& view, const Mat3& layout_from_body,
                                  const Vec6& speed);

/// With no tag dropped, and not yet linearised.
JointPoint starting_point(const JointProblem& problem, const Rigid& layout_from_body);

/// The minimum that is downhill from there. Nothing if the tags do not fix the pose, or if the
/// effort runs out.
std::optional<JointPoint> minimize(const JointProblem& problem, JointPoint start);

/// For each tag that is not dropped, its chi squared against what all the others predict for it.
std::vector<double> surprises(const JointPoint& point);

Mat6 body_covariance(const JointPoint& point);

}  // namespace tagd
