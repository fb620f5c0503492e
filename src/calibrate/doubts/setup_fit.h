#pragma once

#include <deque>
#include <set>

#include "calibrate/doubts/frame_fit.h"

namespace tagd {

struct CheckedCamera {
  std::string name;
  Lens lens;
  std::optional<Pose> mount;
};

/// Where each mistake of a set-up stands in a vector of them all. Each is the truth less what was
/// typed, in metres, radians, seconds or as a share.
struct Mistakes {
  static constexpr Eigen::Index kSize = 0;
  static constexpr Eigen::Index kHeading = 1;  ///< The gyro's, less the truth.
  static constexpr Eigen::Index kTip = 2;      ///< The robot's own z, roll and pitch.

  static Eigen::Index mount(std::size_t camera) {
    return 5 + 8 * static_cast<Eigen::Index>(camera);
  }
  static Eigen::Index turn(std::size_t camera) { return mount(camera) + 3; }
  static Eigen::Index focal(std::size_t camera) { return mount(camera) + 6; }
  static Eigen::Index delay(std::size_t camera) { return mount(camera) + 7; }
  static Eigen::Index count(std::size_t cameras) { return mount(cameras); }
};

/// What the frames say of all mistakes at once, as a Gaussian about the best fit.
struct SetupFit {
  Eigen::VectorXd best;         ///< With hardly any belief in what was typed.
  Eigen::MatrixXd information;  ///< The inverse of a covariance, without any prior.
  Eigen::VectorXd pull;         ///< That times the mean.

  std::set<std::pair<std::size_t, std::size_t>> tied_cameras = {};  ///< That saw tags at once.
  std::set<std::size_t> on_floor = {};  ///< The cameras that the floor has checked.

  // Of the checks that differ in their cameras or tags.
  double checks = 0;
  double unexplained = 0;  ///< By any mistakes.
};

/// How large a real mistake of each kind may be.
Eigen::VectorXd sigmas_of_mistakes(std::size_t cameras);

/// Adds what independent priors of these standard deviations tell.
Eigen::MatrixXd with_priors(Eigen::MatrixXd information, const Eigen::VectorXd& sigmas);

/// The frames are in the order of their times. It takes only a few steps from `start`.
SetupFit fit_setup(const std::deque<FrameFit>& frames, std::span<const CheckedCamera> cameras,
                   bool is_on_floor, const Eigen::VectorXd& start);

}  // namespace tagd
