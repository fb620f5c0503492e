#include "calibrate/doubts/frame_fit.h"

#include <Eigen/LU>

#include "calibrate/survey/model/errors.h"
#include "pose/camera_view.h"
#include "pose/cholesky.h"

namespace tagd {
namespace {

constexpr std::size_t kMaxTags = 6;
constexpr int kSteps = 4;
constexpr double kScaleSigma = 0.2;
constexpr double kCornerSigmaPx = 0.15;
constexpr PoseSigma kLeastLayoutSigma = {0.015, 1};

using Unknowns = Eigen::Matrix<double, 8, 1>;  ///< A step of the camera, and the scales.

struct Tag {
  int id;
  TagView view;
  SteppedPose place;
  std::optional<Mat8> whiten = {};
  double cost = 0;
};

/// The nearest.
std::vector<Tag> tags_of(const CameraView& view) {
  std::vector<const Sighting*> sightings;
  for (const Sighting& seen : view.sightings) sightings.push_back(&seen);
  std::ranges::stable_sort(
      sightings, {}, [](const Sighting* seen) { return seen->minima[0].pose.translation.norm(); });
  std::vector<Tag> tags;
  for (const Sighting* seen : std::span(sightings).first(std::min(sightings.size(), kMaxTags))) {
    Tag tag = {seen->id,
               {{}, seen->size_m, {}},
               {seen->layout_from_tag * facing_from_printed().inverse()}};
    for (Eigen::Index i = 0; i < 4; ++i)
      tag.view.detection.corners.at(i) = {seen->pixels[2 * i], seen->pixels[2 * i + 1]};
    tags.push_back(tag);
  }
  return tags;
}

/// Sets each tag's cost.
FrameFit fit_tags(std::vector<Tag>& tags, const ModelCamera& camera, const Rigid& start,
                  const Vec6& layout_sigmas) {
  FrameFit fit;
  fit.scales.setZero();
  fit.layout_from_camera = start;
  Mat8 information;
  Unknowns pull;
  for (int step = 0; step < kSteps; ++step) {
    information.setZero();
    pull.setZero();
    for (Tag& tag : tags) {
      TagView view = tag.view;
      view.size_m *= 1 + fit.scales[1];
      const CornerErrors found = corner_errors(view, camera, {fit.scales[0], 0, 0}, Vec6::Zero(),
                                               {fit.layout_from_camera}, tag.place);
      if (!tag.whiten) {
        const CornerErrors::Slopes by_error = found.by_tag * layout_sigmas.asDiagonal();
        tag.whiten = whitener(Mat8::Identity() * squared(kCornerSigmaPx) +
                              by_error.lazyProduct(by_error.transpose()))
                         .value_or(Mat8::Zero());
      }
      // A larger tag looks like one that is nearer.
      const Vec3 nearer =
          (fit.layout_from_camera.translation - tag.place.base.translation) / (1 + fit.scales[1]);
      Mat8 slopes;
      slopes << found.by_mount, found.by_lens.col(0), found.by_tag.leftCols<3>() * nearer;
      slopes = tag.whiten->lazyProduct(slopes).eval();
      const Vec8 errors = *tag.whiten * found.pixels;
      tag.cost = errors.squaredNorm();
      information += slopes.transpose().lazyProduct(slopes);
      pull -= slopes.transpose() * errors;
    }
    fit.covariance = inverse_of(information.topLeftCorner<6, 6>());
    fit.by_scales = -fit.covariance * information.topRightCorner<6, 2>();
    fit.scales_information = information.bottomRightCorner<2, 2>() +
                             information.bottomLeftCorner<2, 6>() * fit.by_scales;
    fit.scales_pull = pull.tail<2>() + fit.by_scales.transpose() * pull.head<6>() +
                      fit.scales_information * fit.scales;

    const Eigen::Matrix2d prior = Eigen::Matrix2d::Identity() / squared(kScaleSigma);
    const Scales scales =
        ((fit.scales_information + prior).inverse() * fit.scales_pull).cwiseMax(-0.5).cwiseMin(1);
    fit.layout_from_camera =
        stepped(fit.layout_from_camera,
                fit.covariance * pull.head<6>() + fit.by_scales * (scales - fit.scales));
    fit.scales = scales;
  }
  return fit;
}

bool all_fit(std::span<const Tag> tags) {
  double cost = 0;
  for (const Tag& tag : tags) cost += tag.cost;
  return cost < 8 + 12 * static_cast<double>(tags.size());
}

}  // namespace

std::optional<FrameFit> fit_frame(const Evidence& evidence, const Uncertainty& uncertainty) {
  if (!evidence.camera_pose) return std::nullopt;
  // A pose is also ambiguous if half its tags were dropped, which other scales may cure.
  const bool has_dropped = std::ranges::any_of(evidence.camera_pose->tags, &TagResidual::dropped);
  if (evidence.camera_pose->ambiguous && !has_dropped) return std::nullopt;

  const SurveyCamera typed = {{}, evidence.lens};
  const ModelCamera camera = {&typed, evidence.view->lens, {}};
  const Vec6 sigmas =
      step_sigmas(kLeastLayoutSigma)
          .cwiseMax(step_sigmas({uncertainty.layout_sigma_m, uncertainty.layout_sigma_deg}));
  const Rigid start = to_rigid(evidence.camera_pose->pose);
  std::vector<Tag> tags = tags_of(*evidence.view);
  FrameFit fit = fit_tags(tags, camera, start, sigmas);
  if (!all_fit(tags) && tags.size() > 2) {
    tags.erase(std::ranges::max_element(tags, {}, &Tag::cost));
    fit = fit_tags(tags, camera, start, sigmas);
  }
  if (!all_fit(tags) || !fit.covariance.allFinite() ||
      !fit.layout_from_camera.translation.allFinite())
    return std::nullopt;

  fit.time_s = evidence.time_s;
  fit.heading = evidence.heading;
  for (const Tag& tag : tags)
    fit.tags_key += squared(0x9e3779b97f4a7c15 * static_cast<std::uint64_t>(tag.id + 1) >> 32);
  return fit;
}

Mat3 rotation_without(int id, const Evidence& evidence) {
  const SurveyCamera typed = {{}, evidence.lens};
  const Rigid start = to_rigid(evidence.camera_pose->pose);
  std::vector<Tag> tags = tags_of(*evidence.view);
  std::erase_if(tags, [&](const Tag& tag) { return tag.id == id; });
  const FrameFit fit =
      fit_tags(tags, {&typed, evidence.view->lens, {}}, start, step_sigmas(kLeastLayoutSigma));
  const Mat3 rotation = fit.pose_at(Scales::Zero()).rotation;
  return rotation.allFinite() ? rotation : start.rotation;
}

}  // namespace tagd
