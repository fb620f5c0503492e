#include "calibrate/survey/model/adjustment.h"

#include "calibrate/survey/model/errors.h"
#include "calibrate/survey/model/sparse_fit.h"

namespace tagd {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Block = SparseFit::Block;
using Blocks = SparseFit::Blocks;
using enum SparseFit::Loss;

// Standard deviations, in any unit, of what stays as it is and of what nothing is known about.
constexpr double kHeld = 1e-6;
constexpr double kUnknown = 10;

constexpr double kDelaySigmaS = 0.03;
constexpr double kCenterSigmaPx = 5;

/// Only enough to carry the path over the moments without tags, in m/s^3 and rad/s^3.
constexpr double kJerkSigma = 30;

/// By how much the sigmas of measurements are widened for a covariance.
constexpr double kCaution = 2;

template <int kSize>
Block block_of(Eigen::Matrix<double, kSize, 1>& vector) {
  return {vector.data(), kSize};
}

Block block_of(double& number) { return {&number, 1}; }

Blocks blocks_of(Path& path, int first, int count) {
  Blocks blocks;
  for (int i = first; i < first + count; ++i) blocks.push_back(block_of(path.knots[i]));
  return blocks;
}

/// A place on a path, within a term whose values start with some of the path's knots.
class PathPoint {
 public:
  /// `first` is the first of its own four knots, and `skipped` how many of the term's come before.
  PathPoint(const Path& path, int first, Eigen::Index skipped, double time_s,
            const VectorXd& values)
      : blend_(path.blend(first, time_s)), column_(6 * skipped), knots_(&values[column_]) {}

  [[nodiscard]] Vec6 place() const { return knots_ * blend_.weights; }

  /// Adds to the slopes by the knots, and to that by a delay, which is the term's last value.
  template <typename Slopes>
  void spread(const Slopes& by_place, MatrixXd& slopes) const {
    for (Eigen::Index i = 0; i < 4; ++i)
      slopes.middleCols<6>(column_ + 6 * i) += blend_.weights[i] * by_place;
    slopes.rightCols<1>() += by_place * (knots_ * blend_.rates);
  }

 private:
  Path::Blend blend_;
  Eigen::Index column_;
  Eigen::Matrix<double, 6, 4> knots_;
};

/// The model's terms, as its noise weighs them now.
class Adjustment {
 public:
  Adjustment(Model& model, Scope scope, Gauge gauge, double caution)
      : model_(model), caution_(caution) {
    for (ModelCamera& camera : model.cameras) add_camera(camera);
    for (ModelTag& tag : model.tags) add_tag(tag);
    for (ModelFrame& frame : model.frames) {
      if (frame.is_placed && !(frame.is_held_out && scope == Scope::kWithoutHeldOutFrames))
        add_frame(frame);
    }
    for (Stretch& stretch : model.stretches) add_stretch(stretch, gauge);
    add_robot();
    if (gauge == Gauge::kAsTyped) hold_gauge();
    if (scope == Scope::kOnlyWhereFramesWereTaken) problem_.hold(wanted_);
  }

  void solve() {
    for (ModelCamera& camera : model_.cameras) {
      if (!model_.input->adjusts_lenses()) problem_.hold({block_of(camera.lens_step)});
    }
    problem_.solve(wanted_);
  }
  MatrixXd information() { return problem_.information(others_, wanted_); }

 private:
  /// For the part of a block that starts at `first`.
  void add_prior(Block block, Eigen::Index first, const VectorXd& sigmas, SparseFit::Loss loss) {
    MatrixXd matrix = MatrixXd::Zero(sigmas.size(), std::ssize(block));
    matrix.middleCols(first, sigmas.size()).diagonal() = sigmas.cwiseInverse();
    problem_.add_linear({block}, loss, matrix);
  }

  /// A wrong angle is no reason to doubt the place.
  void add_pose_prior(SteppedPose& pose, const Vec6& sigmas, SparseFit::Loss loss) {
    add_prior(block_of(pose.step), 0, sigmas.head<3>(), loss);
    add_prior(block_of(pose.step), 3, sigmas.tail<3>(), loss);
  }

  void add_camera(ModelCamera& camera) {
    const CameraVector sigmas = prior_sigmas(model_, camera);
    add_pose_prior(camera.mount, sigmas.head<6>(), kBelief);
    add_prior(block_of(camera.lens_step), 0, sigmas.segment<3>(kFocal), kBelief);
    add_prior(block_of(camera.delay_s), 0, sigmas.tail<1>(), kBelief);
    wanted_.insert(wanted_.end(), {block_of(camera.mount.step), block_of(camera.lens_step),
                                   block_of(camera.delay_s)});
  }

  void add_tag(ModelTag& tag) {
    if (tag.typed != nullptr && !tag.is_origin) {
      add_pose_prior(tag.place, model_.typed_sigmas() * model_.noise.layout, kBelief);
    } else {
      add_pose_prior(tag.place, Vec6::Constant(tag.is_origin ? kHeld : kUnknown), kSquare);
    }
    wanted_.push_back(block_of(tag.place.step));
  }

  void add_stretch(Stretch& stretch, Gauge gauge) {
    // The smoothest point of a robot need not be its origin, so that must not pass for a clue.
    const double jerk = kJerkSigma * (gauge == Gauge::kFree && !model_.has_odometry() ? 30 : 1);
    const Mat6 one = Mat6::Identity() / (jerk * std::pow(Path::kKnotS, 3));
    MatrixXd by_jerk(6, 24);
    by_jerk << -one, 3 * one, -3 * one, one;

    MatrixXd by_sway = MatrixXd::Zero(3, 7);
    by_sway(0, 2) = 1 / model_.noise.sway_m;
    by_sway(0, 6) = -by_sway(0, 2);
    by_sway(1, 3) = by_sway(2, 4) = 1 / model_.noise.sway_rad;

    Path& path = stretch.path;
    for (int i = 0; i < std::ssize(path.knots); ++i) {
      others_.push_back(block_of(path.knots[i]));
      problem_.add_linear({others_.back(), block_of(model_.floor_m)}, kCauchy, by_sway);
      if (i >= 3) problem_.add_linear(blocks_of(path, i - 3, 4), kCauchy, by_jerk);
    }
    for (const OdometryStep& step : stretch.odometry)
      add_step(path, step, model_.odometry_clocks.at(stretch.run));
  }

  void add_step(Path& path, const OdometryStep& step, OdometryClock& clock) {
    const int first = path.first_knot(step.from_s + clock.delay_s);
    const int later = path.first_knot(step.to_s + clock.delay_s);
    Blocks blocks = blocks_of(path, first, later - first + 4);
    blocks.insert(blocks.end(), {block_of(model_.odometry_step), block_of(clock.delay_s)});
    const Noise& noise = model_.noise;
    const Vec3 sigmas =
        caution_ * Vec3(noise.odometry_shift, noise.odometry_shift, noise.odometry_turn);
    problem_.add(blocks, 3, kCauchy,
                 [&path, &step, first, later, sigmas](const VectorXd& values, VectorXd& errors,
                                                      MatrixXd& slopes) {
                   const Eigen::Index last = values.size() - 1;
                   const PathPoint start(path, first, 0, step.from_s + values[last], values);
                   const PathPoint end(path, later, later - first, step.to_s + values[last],
                                       values);
                   const StepErrors found =
                       step_errors(step, start.place(), end.place(), values.segment<3>(last - 3));
                   start.spread(found.by_start, slopes);
                   end.spread(found.by_end, slopes);
                   slopes.middleCols<3>(last - 3) = found.by_odometry;
                   slopes.array().colwise() /= sigmas.array();
                   errors = found.errors.cwiseQuotient(sigmas);
                 });
  }

  void add_frame(ModelFrame& frame) {
    if (frame.stretch) {
      others_.push_back(block_of(frame.jitter_s));
      add_prior(others_.back(), 0, VectorXd::Constant(1, model_.noise.jitter_s), kCauchy);
    } else {
      others_.push_back(block_of(frame.pose.step));
      add_prior(others_.back(), 0, Vec6::Constant(kUnknown), kSquare);
    }
    for (const ModelView& view : frame.views) {
      if (model_.tags[view.tag].is_placed) add_view(frame, *view.seen, model_.tags[view.tag]);
    }
  }

  /// Its values are the mount, the tag and the lens; on a path, after four knots and before the
  /// frame's jitter and the camera's delay.
  void add_view(ModelFrame& frame, const TagView& view, ModelTag& tag) {
    ModelCamera& camera = model_.cameras[frame.seen->camera];
    Path* path = frame.stretch ? &model_.stretches[*frame.stretch].path : nullptr;
    SteppedPose& mount = path != nullptr ? camera.mount : frame.pose;
    const int first = path != nullptr ? path->first_knot(frame.time_s + camera.delay_s) : 0;
    Blocks blocks = path != nullptr ? blocks_of(*path, first, 4) : Blocks();
    const Eigen::Index at = 6 * std::ssize(blocks);
    blocks.insert(blocks.end(),
                  {block_of(mount.step), block_of(tag.place.step), block_of(camera.lens_step)});
    if (path != nullptr)
      blocks.insert(blocks.end(), {block_of(frame.jitter_s), block_of(camera.delay_s)});

    const Mat8 whiten = corner_whitener(view, model_.noise) / caution_;
    problem_.add(blocks, 8, kCauchy,
                 [&frame, &view, &tag, &camera, &mount, path, first, at, whiten](
                     const VectorXd& values, VectorXd& errors, MatrixXd& slopes) {
                   std::optional<PathPoint> robot;
                   if (path != nullptr)
                     robot.emplace(*path, first, 0, frame.time_s + values.tail<2>().sum(), values);
                   const CornerErrors found = corner_errors(
                       view, camera, values.segment<3>(at + 12),
                       robot ? robot->place() : Vec6::Zero(), {mount.base, values.segment<6>(at)},
                       {tag.place.base, values.segment<6>(at + 6)});
                   errors = whiten * found.pixels;
                   slopes.middleCols<15>(at) << whiten.lazyProduct(found.by_mount),
                       whiten.lazyProduct(found.by_tag), whiten.lazyProduct(found.by_lens);
                   if (!robot) return;
                   robot->spread(CornerErrors::Slopes(whiten.lazyProduct(found.by_robot)), slopes);
                   slopes.col(at + 15) = slopes.rightCols<1>();
                 });
  }

  void add_robot() {
    const auto add_other = [&](Block block, const VectorXd& sigmas) {
      add_prior(block, 0, sigmas, kSquare);
      others_.push_back(block);
    };
    add_other(block_of(model_.odometry_step), Vec3(0.2, 0.02, radians(0.1)));
    add_other(block_of(model_.floor_m),
              VectorXd::Constant(1, model_.input->on_floor ? kHeld : 1e3));
    for (auto& [run, clock] : model_.odometry_clocks)
      add_other(block_of(clock.delay_s), VectorXd::Constant(1, clock.is_known ? kHeld : kUnknown));
  }

  void hold_gauge() {
    for (ModelCamera& camera : model_.cameras) {
      if (camera.is_delay_open)
        add_prior(block_of(camera.delay_s), 0, VectorXd::Constant(1, kHeld), kSquare);
    }
    for (const CameraUnknown unknown : model_.open_for_all) hold_mean(unknown);
  }

  /// Over the cameras for which it was typed about right, if there are any.
  void hold_mean(CameraUnknown unknown) {
    const Eigen::Index part = unknown == kDelay ? 0 : unknown;
    Blocks seeing;
    Blocks believed;
    for (ModelCamera& camera : model_.cameras) {
      if (!model_.has_frames(camera)) continue;
      seeing.push_back(unknown == kDelay ? block_of(camera.delay_s) : block_of(camera.mount.step));
      const double sigmas = std::abs(seeing.back()[part]) / prior_sigmas(model_, camera)[unknown];
      if (sigmas < SparseFit::kMaxBelievedSigmas) believed.push_back(seeing.back());
    }
    const Blocks& blocks = believed.empty() ? seeing : believed;
    if (blocks.empty()) return;
    const Eigen::RowVectorXd one = Eigen::RowVectorXd::Unit(std::ssize(blocks.front()), part);
    problem_.add_linear(blocks, kSquare, one.replicate(1, std::ssize(blocks)) / (10 * kHeld));
  }

  Model& model_;
  const double caution_;
  SparseFit problem_;
  Blocks wanted_;
  Blocks others_;
};

}  // namespace

void adjust(Model& model, Scope scope) { Adjustment(model, scope, Gauge::kAsTyped, 1).solve(); }

CameraVector prior_sigmas(const Model& model, const ModelCamera& camera) {
  const std::optional<double>& percent = model.input->lens_sigma_percent;
  const double center_px = percent ? *percent / 100 * camera.typed->lens.fx : kCenterSigmaPx;
  CameraVector sigmas;
  sigmas << step_sigmas(camera.typed->mount_sigma), percent.value_or(1) / 100, center_px, center_px,
      kDelaySigmaS;
  return sigmas.cwiseMax(kHeld);
}

MatrixXd information_of(Model& model, Gauge gauge) {
  return Adjustment(model, Scope::kEverything, gauge, kCaution).information();
}

}  // namespace tagd
