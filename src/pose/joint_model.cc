#include "pose/joint_model.h"

#include <cmath>

#include "pose/descent.h"
#include "pose/motion.h"

namespace tagd {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
constexpr int kLocal = JointPoint::kLocal;

using LocalMatrix = Eigen::Matrix<double, kLocal, kLocal>;
using LocalVector = Eigen::Matrix<double, kLocal, 1>;

constexpr int kMaxMoves = 30;
constexpr double kFloorSigmaM = 0.01;
constexpr double kFloorSigmaRad = radians(1);
constexpr double kOutOfSightCost = 1e12;
constexpr double kMaxResidualPx = 1e4;

/// The unknowns are the pose, a robot's speed, and for each view its lens and a robot's mount.
constexpr int kFirstOfSpeed = 6;
int first_of_view(const JointProblem& problem, int view) {
  return problem.is_robot ? 12 + view * (kLensErrors + 6) : 6 + view * kLensErrors;
}

double loss(double cost) {
  return cost <= kMaxTagCost ? cost : kMaxTagCost * (1 + std::log(cost / kMaxTagCost));
}

/// The slope of the loss.
double weight(double cost) { return cost <= kMaxTagCost ? 1 : kMaxTagCost / cost; }

struct NormalEquations {
  MatrixXd information;  ///< Only its lower half counts.
  VectorXd pull;
  double cost = 0;

  void constrain_pose(double error, const Vec6& by_step, double sigma) {
    information.topLeftCorner<6, 6>() += by_step * by_step.transpose() / squared(sigma);
    pull.head<6>() += by_step * (error / squared(sigma));
    cost += squared(error / sigma);
  }

  /// Most of a chain's columns are zero: those of the other views.
  void add_view(const LocalMatrix& local_information, const LocalVector& local_pull,
                const MatrixXd& chain) {
    const auto column = [&](Eigen::Index i) { return chain.col(i).head<kLocal>(); };
    for (Eigen::Index i = 0; i < chain.cols(); ++i) {
      if (column(i).isZero(0)) continue;
      const LocalVector half = local_information.lazyProduct(column(i));
      pull[i] += column(i).dot(local_pull);
      for (Eigen::Index j = i; j < chain.cols(); ++j) information(j, i) += column(j).dot(half);
    }
  }
};

NormalEquations priors(const JointProblem& problem, const JointPoint& point) {
  const Eigen::Index count = point.unknowns.size();
  NormalEquations equations = {MatrixXd::Identity(count, count), -point.unknowns,
                               point.unknowns.squaredNorm()};
  equations.information.topLeftCorner<6, 6>().setZero();
  const Rigid& body = point.layout_from_body;
  if (problem.on_floor) {
    const Vec3 up = body.rotation.col(2);
    equations.constrain_pose(-body.translation.z(), Vec6::Unit(2), kFloorSigmaM);
    equations.constrain_pose(-up.x(), Vec6(0, 0, 0, 0, up.z(), -up.y()), kFloorSigmaRad);
    equations.constrain_pose(-up.y(), Vec6(0, 0, 0, -up.z(), 0, up.x()), kFloorSigmaRad);
  }
  if (problem.heading) {
    const Vec3 ahead = body.rotation.col(0);
    const double error_rad = wrapped(problem.heading->yaw_rad - std::atan2(ahead.y(), ahead.x()));
    const double lift = -ahead.z() / ahead.head<2>().squaredNorm();
    equations.constrain_pose(error_rad, Vec6(0, 0, 0, lift * ahead.x(), lift * ahead.y(), 1),
                             problem.heading->sigma_rad);
  }
  return equations;
}

/// Returns camera_from_layout, and sets how the view's own unknowns follow from all of them.
Rigid place_camera(const JointProblem& problem, int view, JointPoint& point) {
  const PlacedView& placed = problem.views[view];
  const Rigid& body = point.layout_from_body;
  const int first_of_mount = first_of_view(problem, view) + kLensErrors;
  Vec6 speed = problem.speed.mean;
  if (problem.is_robot) {
    speed += problem.speed.sigmas.cwiseProduct(point.unknowns.segment<6>(kFirstOfSpeed));
  }
  const Rigid camera = body * body_from_camera_at_capture(placed, body.rotation, speed);
  const Vec3 lever = camera.translation - body.translation - speed.head<3>() * placed.delay_s;
  const Mat3 into_camera = camera.rotation.transpose();
  Mat6 by_body;
  by_body << -into_camera, into_camera * cross_matrix(lever), Mat3::Zero(), -into_camera;

  MatrixXd& chain = point.local_by_unknowns[view];
  chain.setZero(kLocal, point.unknowns.size());
  chain.topLeftCorner<6, 6>() = by_body;
  chain.block<kLensErrors, kLensErrors>(6, first_of_view(problem, view)).setIdentity();
  if (!problem.is_robot) return camera.inverse();

  by_body.rightCols<3>() *= body.rotation;
  chain.block<6, 6>(0, kFirstOfSpeed) =
      by_body * (problem.speed.sigmas * placed.delay_s).asDiagonal();
  chain.block<6, 6>(0, first_of_mount) = placed.mount_sigmas.asDiagonal();
  const Vec6 mount_error =
      placed.mount_sigmas.cwiseProduct(point.unknowns.segment<6>(first_of_mount));
  return stepped({}, mount_error) * camera.inverse();
}

void compare(JointPoint::Tag& tag, const LensMap<double>& lens, const Rigid& camera_from_layout,
             const Eigen::Matrix<double, kLensErrors, 1>& lens_errors) {
  const Sighting& seen = *tag.sighting;
  const Rigid expected = camera_from_layout * seen.layout_from_tag;
  std::optional<ProjectedCorners> corners = project_corners(lens, expected, seen.size_m);
  tag.residual_m = (expected.translation - seen.minima[0].pose.translation).norm();
  tag.is_in_sight = corners.has_value();
  tag.cost = kOutOfSightCost;
  tag.residual_px = kMaxResidualPx;
  if (!corners) return;

  const Vec8 errors_px = seen.pixels - corners->pixels - seen.by_lens_error * lens_errors;
  // The world turns about the camera, and not about the tag.
  corners->by_step.rightCols<3>() -=
      corners->by_step.leftCols<3>().lazyProduct(cross_matrix(expected.translation));
  tag.by_local.leftCols<6>() = seen.whitener.lazyProduct(corners->by_step);
  tag.errors = seen.whitener.lazyProduct(errors_px);
  tag.cost = std::min(tag.errors.squaredNorm(), kOutOfSightCost);
  tag.residual_px = std::min(rms_px(errors_px), kMaxResidualPx);
}

std::optional<JointPoint> linearized(const JointProblem& problem, JointPoint point) {
  if (problem.effort != nullptr && (*problem.effort)-- <= 0) return std::nullopt;
  NormalEquations equations = priors(problem, point);
  for (int view = 0; view < std::ssize(problem.views); ++view) {
    const Rigid camera_from_layout = place_camera(problem, view, point);
    LocalMatrix information = LocalMatrix::Zero();
    LocalVector pull = LocalVector::Zero();
    for (JointPoint::Tag& tag : point.tags) {
      if (tag.view != view) continue;
      compare(tag, problem.views[view].view->lens, camera_from_layout,
              point.unknowns.segment<kLensErrors>(first_of_view(problem, view)));
      if (tag.dropped) continue;
      equations.cost += loss(tag.cost);
      if (!tag.is_in_sight) continue;
      const double w = weight(tag.cost);
      for (int i = 0; i < kLocal; ++i) {
        const Vec8 column = w * tag.by_local.col(i);
        pull[i] += column.dot(tag.errors);
        for (int j = i; j < kLocal; ++j) information(j, i) += column.dot(tag.by_local.col(j));
      }
    }
    equations.add_view(information.selfadjointView<Eigen::Lower>(), pull,
                       point.local_by_unknowns[view]);
  }
  point.information.compute(equations.information);
  if (point.information.info() != Eigen::Success) return std::nullopt;
  point.step = point.information.solve(equations.pull);
  point.cost = equations.cost;
  point.gain = point.step.dot(equations.pull);
  if (!std::isfinite(point.gain)) return std::nullopt;
  return point;
}

/// With A = J P J' and the weight w, leaving a tag out makes its errors (I - w A)^-1 times as
/// large, with the covariance (I + (1 - w) A) (I - w A)^-1.
double surprise(const JointPoint::Tag& tag, const LocalMatrix& local_covariance) {
  const decltype(tag.by_local) half = tag.by_local.lazyProduct(local_covariance);
  const Mat8 leverage = half.lazyProduct(tag.by_local.transpose());
  const auto solve = [&](double factor) -> VectorXd {
    // The margin keeps directions that no other tag sees from dividing zero by zero.
    const MatrixXd matrix = Mat8::Identity() * 1.001 + factor * leverage;
    return Eigen::LLT<MatrixXd>(matrix).solve(VectorXd(tag.errors));
  };
  const double w = weight(tag.cost);
  return solve(-w).dot(solve(1 - w));
}

}  // namespace

Rigid body_from_camera_at_capture(const PlacedView& view, const Mat3& layout_from_body,
                                  const Vec6& speed) {
  const Rigid moved = {rotation_by(speed.tail<3>() * view.delay_s),
                       layout_from_body.transpose() * speed.head<3>() * view.delay_s};
  return moved * view.body_from_camera;
}

JointPoint starting_point(const JointProblem& problem, const Rigid& layout_from_body) {
  const int views = static_cast<int>(problem.views.size());
  JointPoint point;
  point.layout_from_body = layout_from_body;
  point.unknowns.setZero(first_of_view(problem, views));
  point.local_by_unknowns.resize(views);
  for (int view = 0; view < views; ++view) {
    for (const Sighting& seen : problem.views[view].view->sightings) {
      JointPoint::Tag& tag = point.tags.emplace_back(JointPoint::Tag{view, &seen});
      tag.by_local.rightCols<kLensErrors>() = seen.whitener.lazyProduct(seen.by_lens_error);
    }
  }
  return point;
}

std::optional<JointPoint> minimize(const JointProblem& problem, JointPoint start) {
  std::optional<JointPoint> first = linearized(problem, std::move(start));
  if (!first) return std::nullopt;
  // A move that is left over is worth more for dropping a tag and starting again.
  const int max_moves =
      problem.effort != nullptr ? std::min(kMaxMoves, (*problem.effort + 1) / 2) : kMaxMoves;
  return descend(std::move(*first), max_moves, [&](JointPoint point, double share) {
    point.unknowns += share * point.step;
    // Along a screw, to third order: what distant tags leave open is a swing about them.
    Vec6 step = point.unknowns.head<6>();
    const Vec3 bend = step.tail<3>().cross(step.head<3>());
    step.head<3>() += bend / 2 + step.tail<3>().cross(bend) / 6;
    point.layout_from_body = stepped(point.layout_from_body, step);
    point.unknowns.head<6>().setZero();
    return linearized(problem, std::move(point));
  });
}

std::vector<double> surprises(const JointPoint& point) {
  std::vector<LocalMatrix> covariances;
  for (const MatrixXd& chain : point.local_by_unknowns) {
    LocalMatrix& covariance = covariances.emplace_back();
    for (int i = 0; i < kLocal; ++i) {
      const VectorXd moved = point.information.solve(VectorXd(chain.row(i)));
      covariance.col(i) = chain.lazyProduct(moved);
    }
  }
  std::vector<double> values;
  for (const JointPoint::Tag& tag : point.tags) {
    values.push_back(tag.is_in_sight ? surprise(tag, covariances[tag.view]) : kOutOfSightCost);
  }
  return values;
}

Mat6 body_covariance(const JointPoint& point) {
  Mat6 covariance;
  for (int i = 0; i < 6; ++i) {
    const VectorXd unit = VectorXd::Unit(point.unknowns.size(), i);
    const VectorXd column = point.information.solve(unit);
    covariance.col(i) = column.head<6>();
  }
  return covariance;
}

}  // namespace tagd
