#include "tagd/pose_solver.h"

#include <algorithm>

#include "detect/families/family_table.h"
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
  for (const Bundle& bundle : options.bundles) {
    check_layout(bundle.layout);
    for (const LayoutTag& tag : bundle.layout.tags) {
      if (!tag.family || has_id(*tag.family, tag.id)) continue;
      throw InputError("the bundle " + bundle.name + " has the id " + std::to_string(tag.id) +
                       ", which " + std::string(family_name(*tag.family)) + " lacks");
    }
  }
  check_range("bundle_sigma_m", options.uncertainty.bundle_sigma_m, 0, 1);
  check_range("bundle_sigma_deg", options.uncertainty.bundle_sigma_deg, 0, 20);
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

std::optional<double> size_in(const Layout& layout, Family family, int id) {
  const LayoutTag* tag = find_tag(layout.tags, family, id);
  return tag != nullptr ? tag->size_m : std::nullopt;
}

/// The size that the layout or a bundle gives to a tag.
std::optional<double> mapped_size_m(const PoseOptions& options, Family family, int id) {
  std::optional<double> size_m = size_in(options.layout, family, id);
  for (const Bundle& bundle : options.bundles) {
    if (!size_m) size_m = size_in(bundle.layout, family, id);
  }
  return size_m;
}

/// Such as "the layout", if that or a bundle gives the tag another size than its own.
std::string who_disputes(const PoseOptions& options, Family family, const LayoutTag& tag) {
  const auto disputes = [&](const Layout& layout) {
    const std::optional<double> size_m = size_in(layout, family, tag.id);
    return tag.size_m && size_m && size_m != tag.size_m;
  };
  if (disputes(options.layout)) return "the layout";
  for (const Bundle& bundle : options.bundles) {
    if (disputes(bundle.layout)) return "the bundle " + bundle.name;
  }
  return {};
}

/// `subject` is such as "the layout".
void check_sizes(const PoseSolver& solver, const PoseOptions& options, const Layout& layout,
                 const std::string& subject) {
  const std::vector<Family> families = known_families();
  for (const LayoutTag& tag : layout.tags) {
    bool has_size = false;
    for (const Family family : families) {
      if (tag.family.value_or(family) != family) continue;
      has_size = has_size || solver.tag_size_m(family, tag.id);
      const std::string other = who_disputes(options, family, tag);
      if (other.empty()) continue;
      throw InputError("tag " + std::to_string(tag.id) + " of " + subject +
                       " has another size in " + other +
                       "; give them different ids, as 'tagd print --first_id' can");
    }
    if (has_size) continue;
    throw InputError(subject + " gives no size for tag " + std::to_string(tag.id) +
                     ", so it needs a tag_size, or a size_m for that tag");
  }
}

/// Adds the tag to the view, if it is in the layout.
void add_sighting(CameraView& view, const Detection& tag, const TagFit& fit, const Layout& layout,
                  const PoseSigma& usual_sigma) {
  const LayoutTag* mapped = find_tag(layout.tags, tag.family, tag.id);
  if (mapped == nullptr) return;
  const Vec6 sigmas = step_sigmas(mapped->sigma.value_or(usual_sigma));
  const Eigen::Matrix<double, 8, 6> by_error = fit.by_step * sigmas.asDiagonal();
  const std::optional<Mat8> whiten =
      whitener(fit.noise + by_error.lazyProduct(by_error.transpose()));
  if (!whiten) return;
  view.sightings.push_back({.family = tag.family,
                            .id = tag.id,
                            .size_m = fit.size_m,
                            .layout_from_tag = to_rigid(mapped->pose) * facing_from_printed(),
                            .minima = fit.minima,
                            .pixels = fit.pixels,
                            .whitener = *whiten,
                            .by_lens_error = fit.by_lens_error});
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
  PoseOptions& own = state_->options;
  check_options(own);
  std::ranges::sort(own.layout.tags, {}, &LayoutTag::id);
  for (Bundle& bundle : own.bundles) std::ranges::sort(bundle.layout.tags, {}, &LayoutTag::id);
  for (const Bundle& bundle : own.bundles)
    check_sizes(*this, own, bundle.layout, "the bundle " + bundle.name);
  check_sizes(*this, own, own.layout, "the layout");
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
  for (const std::optional<double> size_m :
       {given(family, id), given({}, id), mapped_size_m(state_->options, family, id),
        given(family, {}), given({}, {})}) {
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
  std::vector<CameraView> bundle_views(options.bundles.size(), view);
  const Uncertainty& usual = options.uncertainty;
  for (const Detection& tag : detections) {
    const std::optional<double> size_m = tag_size_m(tag.family, tag.id);
    const std::variant<TagFit, PoseStatus> outcome =
        size_m ? fit_tag(tag, *size_m, lens, map, options.uncertainty) : PoseStatus::kUnknownSize;
    const TagFit* fit = std::get_if<TagFit>(&outcome);
    poses.tag_statuses.push_back(fit ? PoseStatus::kSolved : std::get<PoseStatus>(outcome));
    poses.tags.push_back(fit ? std::optional(fit->result) : std::nullopt);

    if (!fit || std::ranges::count(excluded_ids, tag.id) > 0) continue;
    add_sighting(view, tag, *fit, options.layout, {usual.layout_sigma_m, usual.layout_sigma_deg});
    for (std::size_t i = 0; i < bundle_views.size(); ++i) {
      add_sighting(bundle_views[i], tag, *fit, options.bundles[i].layout,
                   {usual.bundle_sigma_m, usual.bundle_sigma_deg});
    }
  }
  for (std::size_t i = 0; i < bundle_views.size(); ++i) {
    if (std::optional<BundlePose> bundle = find_bundle(bundle_views[i]))
      poses.bundles.emplace_back(*std::move(bundle)).name = options.bundles[i].name;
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
