#include "calibrate/survey/findings.h"

#include <set>

#include "calibrate/survey/model/errors.h"
#include "calibrate/survey/model/sparse_fit.h"
#include "pose/cholesky.h"

namespace tagd {
namespace {

using Eigen::MatrixXd;

// No number of frames averages out the detector's own bias, or a print that is not quite flat.
constexpr double kLeastSigmaM = 0.0003;
constexpr double kLeastSigmaRad = radians(0.01);
constexpr double kLeastSigmaS = 0.0001;
constexpr double kLeastLensSigma = 0.0002;

Mat6 with_least_sigmas(const Mat6& covariance) {
  return covariance + Mat6(step_sigmas(kLeastSigmaM, kLeastSigmaRad).cwiseAbs2().asDiagonal());
}

/// Within the ranges that the settings allow.
PoseSigma mean_sigma(const Mat6& covariance) {
  return {std::min(std::sqrt(covariance.diagonal().head<3>().mean()), 1.0),
          std::min(degrees(std::sqrt(covariance.diagonal().tail<3>().mean())), 20.0)};
}

MountNumbers mount_numbers(const Vec3& lengths_m, const Vec3& angles_rad) {
  return {lengths_m.x(),          lengths_m.y(),          lengths_m.z(),
          degrees(angles_rad[0]), degrees(angles_rad[1]), degrees(angles_rad[2])};
}

/// Near a pitch of 90 degrees, the roll and the yaw become one, and each alone means nothing.
Vec3 sigmas_of_angles(const Vec3& angles_rad, const Mat3& turn_covariance) {
  const double per_cosine = 1 / std::max(std::cos(angles_rad[1]), 1e-3);
  const Mat3 by_turn =
      Mat3{{per_cosine, 0, 0}, {0, 1, 0}, {std::sin(angles_rad[1]) * per_cosine, 0, 1}} *
      rotation_by({0, 0, -angles_rad[2]});
  return (by_turn * turn_covariance * by_turn.transpose()).diagonal().cwiseSqrt();
}

SurveyedMount surveyed_mount(const ModelCamera& camera, const Certainty::CameraMatrix& free) {
  const Rigid mount = camera.mount.pose();
  const Vec3 typed_rad = angles_of(camera.mount.base.rotation);
  // A camera that was typed at 180 degrees reads 181, and not -179.
  const Vec3 angles_rad = typed_rad + (angles_of(mount.rotation) - typed_rad).unaryExpr(&wrapped);
  const Mat6 covariance = with_least_sigmas(free.topLeftCorner<6, 6>());
  return {
      .typed = mount_numbers(camera.mount.base.translation, typed_rad),
      .found = mount_numbers(mount.translation, angles_rad),
      .sigmas = mount_numbers(covariance.diagonal().head<3>().cwiseSqrt(),
                              sigmas_of_angles(angles_rad, covariance.bottomRightCorner<3, 3>())),
      .live_sigma = mean_sigma(covariance),
      .time_offset_ms = camera.typed->time_offset_ms + 1e3 * camera.delay_s,
      .time_offset_sigma_ms = 1e3 * std::sqrt(free(kDelay, kDelay) + squared(kLeastSigmaS))};
}

SurveyedCamera surveyed_camera(const Model& model, const Certainty& certainty, std::size_t index) {
  const ModelCamera& camera = model.cameras[index];
  const Certainty::CameraMatrix as_typed = certainty.of_cameras(index, index, Gauge::kAsTyped);
  const Lens lens = camera.lens();
  const double lens_variance =
      std::max({as_typed(kFocal, kFocal), as_typed(kCenterX, kCenterX) / squared(lens.fx),
                as_typed(kCenterY, kCenterY) / squared(lens.fy)});
  SurveyedCamera result = {
      .name = camera.typed->name,
      .typed_lens = camera.typed->lens,
      .lens = lens,
      .lens_sigma_percent = 100 * std::sqrt(lens_variance + squared(kLeastLensSigma))};
  if (model.input->is_robot)
    result.mount = surveyed_mount(camera, certainty.of_cameras(index, index, Gauge::kFree));
  if (!model.input->adjusts_lenses()) result.lens_sigma_percent = Uncertainty().lens_sigma_percent;
  return result;
}

SurveyedTag surveyed_tag(const Model& model, const ModelTag& tag, const Mat6& covariance,
                         std::size_t views) {
  SurveyedTag result = {
      .place = tag.typed != nullptr ? *tag.typed : LayoutTag{tag.id, {}, tag.family},
      .typed = tag.typed != nullptr ? std::optional(tag.typed->pose) : std::nullopt,
      .views = static_cast<int>(views)};
  if (tag.size_m > 0) result.place.size_m = tag.size_m;
  if (tag.typed != nullptr && !tag.is_origin && (views < kLeastViewsToMove || tag.is_ambiguous)) {
    result.sigma_m = model.typed_sigmas().head<3>().norm() * model.noise.layout;
    return result;
  }
  if (!tag.is_origin) result.place.pose = to_pose(tag.place.pose());
  result.place.sigma = mean_sigma(with_least_sigmas(covariance));
  result.sigma_m = std::sqrt(with_least_sigmas(covariance).diagonal().head<3>().sum());
  result.has_moved = tag.moved_meanwhile;
  if (tag.typed == nullptr || tag.is_origin) return result;

  // Beyond what was typed, and beyond what the survey itself leaves open.
  const Vec6 sigmas = tag.place.step.cwiseQuotient(
      ((model.typed_sigmas() * model.noise.layout).cwiseAbs2() + covariance.diagonal())
          .cwiseSqrt());
  result.shift_m = tag.place.step.head<3>().norm();
  result.has_moved |=
      std::max(sigmas.head<3>().norm(), sigmas.tail<3>().norm()) > SparseFit::kMaxBelievedSigmas;
  return result;
}

void add_errors(const Model& model, std::span<const Sight> sights, SurveyResult& result) {
  std::set<const ModelFrame*> frames;
  for (const Sight& sight : sights) {
    SurveyedCamera& camera = result.cameras[sight.frame->seen->camera];
    camera.frames += frames.insert(sight.frame).second ? 1 : 0;
    const Vec8 errors = corner_errors(model, sight);
    for (Eigen::Index i = 0; i < 4; ++i)
      camera.errors.push_back(
          {sight.view->seen->detection.corners.at(i), {errors[2 * i], errors[2 * i + 1]}});
  }
  for (const ModelFrame* frame : frames) {
    const Vec3 place =
        frame->stretch ? model.robot_at(*frame).head<3>() : frame->pose.pose().translation;
    result.places_m.push_back({place.x(), place.y()});
  }
  result.error_px = rms_error_px(model, sights);
}

}  // namespace

std::vector<std::vector<Sight>> sights_that_fit(Model& model) {
  std::vector<std::vector<Sight>> sights = model.sights_by_tag();
  for (std::size_t i = 0; i < sights.size(); ++i)
    std::erase_if(sights[i], [&](const Sight& sight) {
      return !model.tags[i].is_placed || is_outlier(model, sight);
    });
  return sights;
}

double rms_error_px(const Model& model, std::span<const Sight> sights) {
  double sum = 0;
  for (const Sight& sight : sights) sum += squared(rms_px(corner_errors(model, sight)));
  return std::sqrt(sum / std::max(static_cast<double>(sights.size()), 1.0));
}

Certainty::Certainty(Model& model)
    : camera_count_(model.cameras.size()),
      information_(information_of(model, Gauge::kAsTyped)),
      as_typed_(inverse_of(information_)),
      free_(model.open_for_all.empty() &&
                    std::ranges::none_of(model.cameras, &ModelCamera::is_delay_open)
                ? as_typed_
                : inverse_of(information_of(model, Gauge::kFree))) {}

Certainty::CameraMatrix Certainty::of_cameras(std::size_t one, std::size_t other,
                                              Gauge gauge) const {
  return (gauge == Gauge::kFree ? free_ : as_typed_)
      .block<kCameraUnknowns, kCameraUnknowns>(static_cast<Eigen::Index>(one) * kCameraUnknowns,
                                               static_cast<Eigen::Index>(other) * kCameraUnknowns);
}

Mat6 Certainty::of_tag(std::size_t tag) const {
  return as_typed_.block<6, 6>(first_of_tag(tag), first_of_tag(tag));
}

double Certainty::alone_m(std::size_t tag) const {
  const MatrixXd covariance =
      inverse_of(information_.block<6, 6>(first_of_tag(tag), first_of_tag(tag)));
  return std::sqrt(covariance.diagonal().head<3>().sum());
}

Eigen::Index Certainty::first_of_tag(std::size_t tag) const {
  return static_cast<Eigen::Index>(camera_count_ * kCameraUnknowns + 6 * tag);
}

CameraVector open_sigmas(const Model& model, const ModelCamera& camera) {
  CameraVector usual;
  usual << step_sigmas(SurveyCamera().mount_sigma), 0.01, 5, 5, 0;
  return prior_sigmas(model, camera).cwiseMax(usual) / 2;
}

bool mark_open_values(Model& model) {
  if (!model.input->is_robot) return false;
  const Certainty certainty(model);
  CameraVector of_sum = CameraVector::Zero();
  CameraVector of_prior_sum = CameraVector::Zero();
  double sum_of_delays_s = 0;
  double count = 0;
  bool is_new = false;
  for (std::size_t one = 0; one < model.cameras.size(); ++one) {
    ModelCamera& camera = model.cameras[one];
    if (!model.has_frames(camera)) continue;
    const CameraVector limits = open_sigmas(model, camera).cwiseAbs2();
    of_prior_sum += limits;
    sum_of_delays_s += camera.delay_s;
    ++count;
    for (std::size_t other = 0; other < model.cameras.size(); ++other) {
      if (model.has_frames(model.cameras[other]))
        of_sum += certainty.of_cameras(one, other, Gauge::kFree).diagonal();
    }
    camera.is_delay_open =
        certainty.of_cameras(one, one, Gauge::kAsTyped)(kDelay, kDelay) > limits[kDelay];
    is_new |= camera.is_delay_open;
  }
  // If the speed hardly changes, the path's noise passes for a clue to the delay, and misleads.
  constexpr double kMaxTrustedSigmaS = 0.003;
  constexpr double kClearSigmas = 15;
  const double sigma_s = std::sqrt(of_sum[kDelay]);
  if (sigma_s > kMaxTrustedSigmaS * count && std::abs(sum_of_delays_s) < kClearSigmas * sigma_s)
    of_prior_sum[kDelay] = 0;
  for (const CameraUnknown unknown : {kX, kY, kYaw, kDelay}) {
    if (of_sum[unknown] > of_prior_sum[unknown])
      is_new |= model.open_for_all.insert(unknown).second;
  }
  return is_new;
}

SurveyResult findings_of(Model& model, const Certainty& certainty) {
  SurveyResult result;
  result.field_length_m = model.input->layout.length_m;
  result.field_width_m = model.input->layout.width_m;
  result.corner_sigma_px = model.noise.corner_px;
  if (model.has_odometry())
    result.odometry_scale = (1 + model.odometry_step[0]) / model.odometry_unit_m;
  for (std::size_t i = 0; i < model.cameras.size(); ++i)
    result.cameras.push_back(surveyed_camera(model, certainty, i));

  const auto sights = sights_that_fit(model);
  std::vector<Sight> all;
  for (std::size_t i = 0; i < sights.size(); ++i) {
    const ModelTag& tag = model.tags[i];
    all.insert(all.end(), sights[i].begin(), sights[i].end());
    if (tag.typed != nullptr || (is_mapped(model, i, sights[i].size()) && !tag.twin_of))
      result.tags.push_back(surveyed_tag(model, tag, certainty.of_tag(i), sights[i].size()));
  }
  std::ranges::stable_sort(result.tags, {}, [](const SurveyedTag& tag) { return tag.place.id; });
  add_errors(model, all, result);
  return result;
}

bool is_mapped(const Model& model, std::size_t tag, std::size_t fitting_views) {
  const auto is_seen = [&](const ModelFrame& frame) {
    return std::ranges::count(frame.views, tag, &ModelView::tag) > 0;
  };
  const auto views = static_cast<std::size_t>(std::ranges::count_if(model.frames, is_seen));
  return model.tags[tag].is_placed && !model.tags[tag].is_ambiguous && 2 * fitting_views >= views;
}

}  // namespace tagd
