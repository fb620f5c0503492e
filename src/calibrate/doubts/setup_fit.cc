#include "calibrate/doubts/setup_fit.h"

#include <algorithm>
#include <map>

#include "detect/core/host_device.h"
#include "pose/cholesky.h"
#include "pose/motion.h"

namespace tagd {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int kMaxSteps = 4;
constexpr std::size_t kMaxChecksAlike = 4;
constexpr double kMaxGapS = 0.3;

// What a straight line between two frames misses.
constexpr double kAccelerationMPerS2 = 4;
constexpr double kAccelerationRadPerS2 = 8;

enum class Against : std::uint8_t { kOwnTags, kFloor, kHeading, kOtherCamera };

/// One comparison of a frame with something else.
struct Check {
  std::size_t frame;
  /// The frames of one camera around it: another's or, for the speed at a heading, its own.
  std::size_t before = 0;
  std::size_t after = 0;
};

/// Checks with the same one have mostly the same error, so together they count as one.
using CheckKey = std::tuple<Against, std::size_t, std::uint64_t, std::size_t, std::uint64_t>;

/// The frame of that camera that is next in this direction, if it is near in time.
std::optional<std::size_t> neighbour(const std::deque<FrameFit>& frames, std::size_t from,
                                     std::size_t camera, int direction) {
  for (std::size_t i = from + direction; i < frames.size(); i += direction) {
    if (std::abs(frames[i].time_s - frames[from].time_s) > kMaxGapS) break;
    if (frames[i].camera == camera) return i;
  }
  return std::nullopt;
}

std::map<CheckKey, std::vector<Check>> checks_of(const std::deque<FrameFit>& frames,
                                                 std::span<const CheckedCamera> cameras,
                                                 bool is_on_floor) {
  std::map<CheckKey, std::vector<Check>> checks;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const FrameFit& frame = frames[i];
    const auto add = [&](Against against, const Check& check) {
      checks[{against, frame.camera, frame.tags_key, frames[check.before].camera,
              frames[check.before].tags_key}]
          .push_back(check);
    };
    add(Against::kOwnTags, {i, i, i});
    if (!cameras[frame.camera].mount) continue;
    if (is_on_floor) add(Against::kFloor, {i, i, i});
    for (std::size_t camera = 0; camera < cameras.size(); ++camera) {
      const auto before = camera == frame.camera ? i : neighbour(frames, i, camera, -1);
      const auto after = neighbour(frames, i, camera, 1);
      if (!cameras[camera].mount || !before || !after ||
          frames[*before].tags_key != frames[*after].tags_key)
        continue;
      const double span_s = frames[*after].time_s - frames[*before].time_s;
      if (span_s <= 0 || span_s > kMaxGapS) continue;
      if (camera != frame.camera) add(Against::kOtherCamera, {i, *before, *after});
      if (camera == frame.camera && frame.heading) add(Against::kHeading, {i, i, *after});
    }
  }
  return checks;
}

/// The robot's pose by one frame, and how it steps with that camera's mount, focal length and the
/// tags' size.
struct Body {
  Rigid pose;
  Eigen::Matrix<double, 6, 7> by_camera;
  Vec6 by_size;
  Mat6 covariance;
};

class Linearization {
 public:
  Linearization(const std::deque<FrameFit>& frames, std::span<const CheckedCamera> cameras,
                const VectorXd& mistakes)
      : frames_(frames),
        cameras_(cameras),
        fit_{mistakes, MatrixXd::Zero(mistakes.size(), mistakes.size()),
             VectorXd::Zero(mistakes.size())} {}

  void add(Against against, std::span<const Check> alike) {
    const std::size_t count = std::min(alike.size(), kMaxChecksAlike);
    // The floor, the heading and the other cameras all meet the same errors again. And one frame
    // alone may be a fluke.
    weight_ = 0.5 / static_cast<double>(std::max(count, kMaxChecksAlike - 1));
    for (std::size_t i = 0; i < count; ++i) {
      const Check& check = alike[(2 * i + 1) * alike.size() / (2 * count)];
      if (against == Against::kOwnTags) add_own_tags(frames_[check.frame]);
      if (against == Against::kFloor) add_floor(check.frame);
      if (against == Against::kHeading) add_heading(check);
      if (against == Against::kOtherCamera) add_other_camera(check);
    }
  }

  SetupFit take() && { return std::move(fit_); }

 private:
  /// By the first five mistakes, those of the frame's camera, and those of another.
  using Slopes = Eigen::Matrix<double, 6, 5 + 8 + 8>;

  /// How a step of the robot's pose differs from what something else says of some of its rows.
  struct Comparison {
    Eigen::Index first_row;
    Eigen::Index rows;
    Vec6 errors;
    Slopes slopes;
    Mat6 covariance;  ///< Of the frames.
    Vec6 sigmas;      ///< Of all else.
  };

  [[nodiscard]] Scales scales_of(const FrameFit& frame) const {
    return {fit_.best[Mistakes::focal(frame.camera)], fit_.best[Mistakes::kSize]};
  }

  [[nodiscard]] double delay_s(std::size_t frame) const {
    return fit_.best[Mistakes::delay(frames_[frame].camera)];
  }

  [[nodiscard]] Body body_at(std::size_t index) const {
    const FrameFit& frame = frames_[index];
    const Vec6 step = fit_.best.segment<6>(Mistakes::mount(frame.camera));
    const Rigid camera = frame.pose_at(scales_of(frame));
    Body body;
    body.pose = camera * stepped(to_rigid(*cameras_[frame.camera].mount), step).inverse();
    Mat6 by_step = Mat6::Identity();
    by_step.topRightCorner<3, 3>() = cross_matrix(camera.translation - body.pose.translation);
    body.by_camera << -by_step.leftCols<3>() * body.pose.rotation,
        -by_step.rightCols<3>() * (body.pose.rotation * turn_by_change(step.tail<3>())),
        by_step * frame.by_scales.col(0);
    body.by_size = by_step * frame.by_scales.col(1);
    body.covariance = by_step * frame.covariance * by_step.transpose();
    return body;
  }

  static Slopes slopes_of(const Body& body) {
    Slopes slopes = Slopes::Zero();
    slopes.col(Mistakes::kSize) = body.by_size;
    slopes.middleCols<7>(Mistakes::mount(0)) = body.by_camera;
    return slopes;
  }

  void add_errors(const Check& check, const Comparison& comparison) {
    const auto& [first, rows, errors, slopes, covariance, sigmas] = comparison;
    MatrixXd of_rows = covariance.block(first, first, rows, rows);
    for (Eigen::Index i = 0; i < rows; ++i) of_rows(i, i) += squared(sigmas[first + i]);
    Mat6 inverse = Mat6::Zero();
    inverse.block(first, first, rows, rows) = inverse_of(of_rows);
    const double cost = errors.dot(inverse * errors);
    if (!std::isfinite(cost)) return;
    const double tolerated = 8 + 3 * static_cast<double>(rows);
    fit_.checks += 2 * weight_;
    fit_.unexplained += cost > 2 * tolerated ? 2 * weight_ : 0;

    std::array<Eigen::Index, Slopes::ColsAtCompileTime> columns = {0, 1, 2, 3, 4};
    for (Eigen::Index i = 0; i < 8; ++i) {
      columns.at(5 + i) = Mistakes::mount(frames_[check.frame].camera) + i;
      columns.at(13 + i) = Mistakes::mount(frames_[check.before].camera) + i;
    }
    Vec6 target = -errors;
    for (Eigen::Index i = 0; i < slopes.cols(); ++i)
      target += slopes.col(i) * fit_.best[columns[i]];
    inverse *= weight_ / (1 + cost / tolerated);
    for (Eigen::Index i = 0; i < slopes.cols(); ++i) {
      const Vec6 weighted = inverse * Vec6(slopes.col(i));
      fit_.pull[columns[i]] += weighted.dot(target);
      for (Eigen::Index j = 0; j < slopes.cols(); ++j)
        fit_.information(columns[i], columns[j]) += weighted.dot(slopes.col(j));
    }
  }

  void add_own_tags(const FrameFit& frame) {
    constexpr double kTolerated = 12;
    const Scales error = scales_of(frame) - frame.scales;
    const double weight = weight_ / (1 + error.dot(frame.scales_information * error) / kTolerated);
    const std::array columns = {Mistakes::focal(frame.camera), Mistakes::kSize};
    for (Eigen::Index i = 0; i < 2; ++i) {
      fit_.pull[columns[i]] += weight * frame.scales_pull[i];
      for (Eigen::Index j = 0; j < 2; ++j)
        fit_.information(columns[i], columns[j]) += weight * frame.scales_information(i, j);
    }
  }

  void add_floor(std::size_t frame) {
    const Body body = body_at(frame);
    const Vec3 up = body.pose.rotation.col(2);
    const Vec3 axis = Vec3::UnitZ().cross(up);
    const Vec3 tilt =
        std::atan2(axis.norm(), up.z()) * (axis.norm() > 1e-9 ? axis.normalized() : Vec3::UnitX());

    Slopes slopes = slopes_of(body);
    slopes(2, Mistakes::kTip) = -1;
    slopes.block<2, 2>(3, Mistakes::kTip + 1) = -body.pose.rotation.topLeftCorner<2, 2>();
    Vec6 errors(0, 0, body.pose.translation.z(), tilt.x(), tilt.y(), 0);
    for (Eigen::Index i = Mistakes::kTip; i < Mistakes::kTip + 3; ++i)
      errors += slopes.col(i) * fit_.best[i];
    const Vec6 sway = step_sigmas(0.01, radians(0.7));
    add_errors({frame, frame, frame}, {2, 3, errors, slopes, body.covariance, sway});
    fit_.on_floor.insert(frames_[frame].camera);
  }

  void add_heading(const Check& check) {
    const FrameFit& frame = frames_[check.frame];
    const Body body = body_at(check.frame);
    const double rate =
        step_between(frame.layout_from_camera, frames_[check.after].layout_from_camera)[5] /
        (frames_[check.after].time_s - frame.time_s);
    Slopes slopes = slopes_of(body);
    slopes(5, Mistakes::kHeading) = 1;
    slopes(5, Mistakes::delay(0)) = -rate;
    const double error_rad =
        wrapped(angles_of(body.pose.rotation)[2] - rate * delay_s(check.frame) +
                fit_.best[Mistakes::kHeading] - frame.heading->yaw_rad);
    const Vec6 sigmas = step_sigmas(0, std::hypot(frame.heading->sigma_rad, radians(0.3)));
    add_errors(check, {5, 1, Vec6(0, 0, 0, 0, 0, error_rad), slopes, body.covariance, sigmas});
  }

  void add_other_camera(const Check& check) {
    const Body own = body_at(check.frame);
    const Body before = body_at(check.before);
    const Body after = body_at(check.after);
    const double since_s = frames_[check.frame].time_s - frames_[check.before].time_s;
    const double span_s = frames_[check.after].time_s - frames_[check.before].time_s;
    const Vec6 speed = step_between(before.pose, after.pose) / span_s;
    const double lead_s = since_s + delay_s(check.frame) - delay_s(check.before);

    Slopes slopes = slopes_of(own);
    slopes.col(Mistakes::kSize) -= (before.by_size + after.by_size) / 2;
    slopes.middleCols<7>(Mistakes::mount(1)) = -(before.by_camera + after.by_camera) / 2;
    slopes.col(Mistakes::delay(0)) = -speed;
    slopes.col(Mistakes::delay(1)) = speed;
    const double bend_s2 = (since_s * (span_s - since_s) + squared(lead_s - since_s)) / 2;
    const Vec6 missed = step_sigmas(0.01 + kAccelerationMPerS2 * bend_s2,
                                    radians(0.3) + kAccelerationRadPerS2 * bend_s2);
    const Vec6 errors = step_between(stepped(before.pose, speed * lead_s), own.pose);
    add_errors(check, {0, 6, errors, slopes, own.covariance + before.covariance, missed});
    fit_.tied_cameras.insert(
        std::minmax(frames_[check.frame].camera, frames_[check.before].camera));
  }

  const std::deque<FrameFit>& frames_;
  const std::span<const CheckedCamera> cameras_;
  SetupFit fit_;
  double weight_ = 1;
};

}  // namespace

VectorXd sigmas_of_mistakes(std::size_t cameras) {
  VectorXd sigmas(Mistakes::count(cameras));
  sigmas.head<5>() << 0.1, radians(25), 0.3, radians(10), radians(10);
  for (std::size_t camera = 0; camera < cameras; ++camera)
    sigmas.segment<8>(Mistakes::mount(camera)) << step_sigmas(0.3, radians(20)), 0.15, 0.15;
  return sigmas;
}

MatrixXd with_priors(MatrixXd information, const VectorXd& sigmas) {
  for (Eigen::Index i = 0; i < sigmas.size(); ++i) information(i, i) += 1 / squared(sigmas[i]);
  return information;
}

SetupFit fit_setup(const std::deque<FrameFit>& frames, std::span<const CheckedCamera> cameras,
                   bool is_on_floor, const VectorXd& start) {
  const auto checks = checks_of(frames, cameras, is_on_floor);
  VectorXd sigmas = sigmas_of_mistakes(cameras.size());
  // All cameras could turn with the gyro's error, or tip against the robot. They are not to.
  sigmas[Mistakes::kHeading] = 100;
  sigmas.segment<3>(Mistakes::kTip) /= 5;

  VectorXd mistakes = start;
  for (int step = 1;; ++step) {
    Linearization linearization(frames, cameras, mistakes);
    for (const auto& [key, alike] : checks) linearization.add(std::get<Against>(key), alike);
    SetupFit fit = std::move(linearization).take();
    const VectorXd next = solve_positive(with_priors(fit.information, sigmas), fit.pull);
    if (!next.allFinite()) return fit;
    const VectorXd change = next - mistakes;
    const bool is_near = change.dot(VectorXd(fit.information * change)) < 4;
    fit.best = mistakes = next;
    if (is_near || step == kMaxSteps) return fit;
  }
}

}  // namespace tagd
