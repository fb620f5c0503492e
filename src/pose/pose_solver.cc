#include "tagd/pose_solver.h"

#include <algorithm>

#include "pose/checks.h"
#include "pose/consensus.h"
#include "pose/tag_fit.h"
#include "tagd/frame.h"

namespace tagd {
namespace {

void check_options(const PoseOptions& options) {
  check_lens(options.lens);
  check_tag_sizes(options.tag_sizes);
  check_layout(options.layout);
  check_range("lens_sigma_percent", options.uncertainty.lens_sigma_percent, 0, 20);
  check_range("lens_sigma_px", options.uncertainty.lens_sigma_px, 0, 20);
  check_range("layout_sigma_m", options.uncertainty.layout_sigma_m, 0, 1);
  check_range("layout_sigma_deg", options.uncertainty.layout_sigma_deg, 0, 20);
}

/// The tags are sorted by id.
const LayoutTag* find_tag(const std::vector<LayoutTag>& tags, Family family, int id) {
  auto tag = std::ranges::lower_bound(tags, id, {}, &LayoutTag::id);
  for (; tag != tags.end() && tag->id == id; ++tag) {
    if (tag->family.value_or(family) == family) return &*tag;
  }
  return nullptr;
}

std::optional<Sighting> sighting_of(const Detection& tag, const TagFit& fit,
                                    const LayoutTag& mapped, const Uncertainty& uncertainty) {
  const Vec6 sigmas = step_sigmas(
      mapped.sigma.value_or(PoseSigma{uncertainty.layout_sigma_m, uncertainty.layout_sigma_deg}));
  const Eigen::Matrix<double, 8, 6> by_error = fit.by_step * sigmas.asDiagonal();
  const std::optional<Mat8> whiten =
      whitener(fit.noise + by_error.lazyProduct(by_error.transpose()));
  if (!whiten) return std::nullopt;
  return Sighting{.family = tag.family,
                  .id = tag.id,
                  .size_m = fit.size_m,
                  .layout_from_tag = to_rigid(mapped.pose) * facing_from_printed(),
                  .minima = fit.minima,
                  .pixels = fit.pixels,
                  .whitener = *whiten,
                  .by_lens_error = fit.by_lens_error};
}

PoseStatus why_no_sighting(const Layout& layout, std::span<const Detection> detections,
                           std::span<const int> excluded_ids) {
  if (layout.tags.empty()) return PoseStatus::kNoLayout;
  PoseStatus status = detections.empty() ? PoseStatus::kNoTags : PoseStatus::kNotInLayout;
  for (const Detection& tag : detections) {
    if (!find_tag(layout.tags, tag.family, tag.id)) continue;
    if (std::ranges::count(excluded_ids, tag.id) == 0) return PoseStatus::kNoUsableTag;
    status = PoseStatus::kAllExcluded;
  }
  return status;
}

}  // namespace

struct PoseSolver::State {
  PoseOptions options;
  Lens lens = {};  ///< For the latest frame's size, as is the map.
  LensMap<double> map = {};
};

PoseSolver::PoseSolver(PoseOptions options)
    : state_(std::make_unique<State>(State{std::move(options)})) {
  check_options(state_->options);
  std::vector<LayoutTag>& tags = state_->options.layout.tags;
  std::ranges::sort(tags, {}, &LayoutTag::id);
  for (const LayoutTag& tag : tags) {
    const auto has_size = [&](Family family) {
      return tag.family.value_or(family) == family && tag_size_m(family, tag.id);
    };
    if (std::ranges::none_of(all_families(), has_size)) {
      throw InputError("the layout gives no size for tag " + std::to_string(tag.id) +
                       ", so it needs a tag_size");
    }
  }
}

PoseSolver::PoseSolver(PoseSolver&&) noexcept = default;
PoseSolver& PoseSolver::operator=(PoseSolver&&) noexcept = default;
PoseSolver::~PoseSolver() = default;

std::optional<double> PoseSolver::tag_size_m(Family family, int id) const {
  const auto given = [&](std::optional<Family> for_family, std::optional<int> for_id) {
    for (const TagSize& size : state_->options.tag_sizes) {
      if (size.family == for_family && size.id == for_id) return std::optional(size.size_m);
    }
    return std::optional<double>();
  };
  const LayoutTag* mapped = find_tag(state_->options.layout.tags, family, id);
  for (const std::optional<double> size_m :
       {given(family, id), given({}, id), mapped ? mapped->size_m : std::nullopt, given(family, {}),
        given({}, {})}) {
    if (size_m) return size_m;
  }
  return std::nullopt;
}

FramePoses PoseSolver::solve(std::span<const Detection> detections, int width, int height,
                             std::span<const int> excluded_ids) {
  check_frame_size(width, height);
  auto& [options, lens, map] = *state_;
  if (lens.width != width || lens.height != height) {
    lens = lens_for_frame(options.lens, width, height);
    map = LensMap<double>(lens);
  }

  FramePoses poses;
  poses.tags.reserve(detections.size());
  poses.tag_statuses.reserve(detections.size());
  CameraView view = {map, {}};
  for (const Detection& tag : detections) {
    const std::optional<double> size_m = tag_size_m(tag.family, tag.id);
    const std::variant<TagFit, PoseStatus> outcome =
        size_m ? fit_tag(tag, *size_m, lens, map, options.uncertainty) : PoseStatus::kUnknownSize;
    const TagFit* fit = std::get_if<TagFit>(&outcome);
    poses.tag_statuses.push_back(fit ? PoseStatus::kSolved : std::get<PoseStatus>(outcome));
    poses.tags.push_back(fit ? std::optional(fit->result) : std::nullopt);

    const LayoutTag* mapped = find_tag(options.layout.tags, tag.family, tag.id);
    if (!fit || !mapped || std::ranges::count(excluded_ids, tag.id) > 0) continue;
    if (const auto seen = sighting_of(tag, *fit, *mapped, options.uncertainty)) {
      view.sightings.push_back(*seen);
    }
  }
  if (view.sightings.empty()) {
    poses.camera_status = why_no_sighting(options.layout, detections, excluded_ids);
    return poses;
  }
  poses.camera = find_consensus({.views = {{&view, forward_from_optical()}}});
  poses.camera_status = poses.camera ? PoseStatus::kSolved : PoseStatus::kTagsDisagree;
  poses.view = std::make_shared<const CameraView>(std::move(view));
  return poses;
}

}  // namespace tagd
