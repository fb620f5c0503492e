#include "calibrate/survey/placing.h"

#include <numeric>
#include <utility>

#include "calibrate/survey/model/errors.h"

namespace tagd {
namespace {

/// Of one tag's views, so many suggest a place and judge the suggestions.
constexpr std::size_t kMaxJudges = 24;

/// A robot passes tags that are no part of the field, and a false tag shows up only briefly.
constexpr std::size_t kLeastViewsFromARobot = 10;

constexpr double kMaxSureSigmaM = 0.5;

/// Solves frames against the placed tags, which get their indexes as ids, since ids may repeat.
class FramePlacer {
 public:
  explicit FramePlacer(const Model& model) {
    Layout layout;
    for (int i = 0; const ModelTag& tag : model.tags) {
      if (tag.is_placed && tag.size_m > 0)
        layout.tags.push_back({.id = i, .pose = to_pose(tag.place.pose()), .size_m = tag.size_m});
      ++i;
    }
    for (const ModelCamera& camera : model.cameras) {
      solvers_.emplace_back(PoseOptions{
          .lens = camera.lens(),
          .layout = layout,
          .uncertainty = {.lens_sigma_px = 0.2, .layout_sigma_m = 0.03, .layout_sigma_deg = 2}});
    }
  }

  std::optional<LayoutPose> solve(const Model& model, const ModelFrame& frame) {
    std::vector<Detection> detections;
    for (const ModelView& view : frame.views)
      detections.emplace_back(view.seen->detection).id = static_cast<int>(view.tag);
    const Lens& lens = model.camera_of(frame).typed->lens;
    return solvers_[frame.seen->camera].solve(detections, lens.width, lens.height).camera;
  }

  void place(const Model& model, ModelFrame& frame) {
    const std::optional<LayoutPose> found = solve(model, frame);
    if (!found) return;
    const double sigma_m = std::sqrt(Mat6(found->covariance.data()).topLeftCorner<3, 3>().trace());
    frame.pose = {to_rigid(found->pose)};
    frame.is_placed = true;
    frame.is_sure = !found->ambiguous && sigma_m < kMaxSureSigmaM;
  }

 private:
  std::vector<PoseSolver> solvers_;
};

/// About 0 for a view that fits as well as a guess can, and growing slowly.
double misfit(const Model& model, const Sight& sight, const Rigid& camera, const Rigid& tag) {
  const auto& corners = sight.view->seen->detection.corners;
  const double diagonal_px = std::hypot(corners[2].x - corners[0].x, corners[2].y - corners[0].y);
  const double tolerance_px = std::max(model.noise.corner_px, 0.03 * diagonal_px);
  return std::log1p(squared(rms_px(corner_errors(model, sight, camera, tag)) / tolerance_px));
}

std::vector<Sight> judges_among(std::span<const Sight> sights) {
  const std::size_t count = std::min(sights.size(), kMaxJudges);
  std::vector<Sight> judges;
  for (std::size_t i = 0; i < count; ++i) judges.push_back(sights[i * sights.size() / count]);
  return judges;
}

double misfit_of_tag(const Model& model, std::span<const Sight> judges, const Rigid& tag) {
  double sum = 0;
  for (const Sight& sight : judges)
    sum += misfit(model, sight, model.layout_from_camera(*sight.frame), tag);
  return sum;
}

double misfit_of_frame(const Model& model, ModelFrame& frame, const Rigid& camera) {
  double sum = 0;
  for (ModelView& view : frame.views) {
    const ModelTag& tag = model.tags[view.tag];
    if (tag.is_placed) sum += misfit(model, {&frame, &view}, camera, tag.place.pose());
  }
  return sum;
}

bool is_much_better(double misfit, double before) { return misfit < 0.7 * before - 0.5; }

/// The unplaced tag with the most views in frames that are sure.
std::optional<std::size_t> next_tag(const Model& model,
                                    const std::vector<std::vector<Sight>>& sights) {
  const std::size_t least_views = model.input->is_robot ? kLeastViewsFromARobot : 1;
  std::optional<std::size_t> best;
  double most = 0;
  for (std::size_t i = 0; i < sights.size(); ++i) {
    if (model.tags[i].is_placed || sights[i].size() < least_views) continue;
    double support = 0;
    for (const Sight& sight : sights[i]) support += sight.frame->is_sure ? 1 : 0.1;
    if (std::exchange(most, std::max(most, support)) < support) best = i;
  }
  return best;
}

}  // namespace

void choose_origin(Model& model) {
  std::optional<int> id = model.input->origin_id;
  const bool has_layout = !model.input->layout.tags.empty();
  if (!id && has_layout) return;
  std::vector<std::size_t> choices;
  for (const std::vector<std::size_t>& group : groups_of_tags(model)) {
    for (const std::size_t tag : group) {
      if (model.tags[tag].id == id.value_or(model.tags[tag].id)) choices.push_back(tag);
    }
    if (!choices.empty()) break;
  }
  if (choices.empty()) throw InputError("no frame shows the origin, " + name_tags({*id}));
  ModelTag& origin =
      model
          .tags[std::ranges::min(choices, {}, [&](std::size_t tag) { return model.tags[tag].id; })];
  if (has_layout && origin.typed == nullptr)
    throw InputError("the layout does not have the origin, " + name_tags({*id}));
  origin.is_origin = origin.is_placed = true;
}

void place_frames(Model& model) {
  FramePlacer placer(model);
  for (ModelFrame& frame : model.frames) placer.place(model, frame);
}

void place_new_tags(Model& model) {
  while (true) {
    const auto sights = model.sights_by_tag();
    const std::optional<std::size_t> tag = next_tag(model, sights);
    if (!tag) return;
    model.tags[*tag].place = {locate_tag(model, sights[*tag])};
    model.tags[*tag].is_placed = true;
    if (model.input->is_robot) continue;
    FramePlacer placer(model);
    for (ModelFrame& frame : model.frames) {
      if (std::ranges::count(frame.views, *tag, &ModelView::tag) > 0) placer.place(model, frame);
    }
  }
}

Rigid locate_tag(const Model& model, std::span<const Sight> sights) {
  const std::vector<Sight> judges = judges_among(sights);
  Rigid best;
  double least = std::numeric_limits<double>::infinity();
  for (const auto& [frame, view] : judges) {
    const Rigid eye = model.layout_from_camera(*frame) * forward_from_optical();
    for (const Pose& alone : view->seen->poses) {
      const Rigid place = eye * to_rigid(alone) * facing_from_printed().inverse();
      if (const double value = misfit_of_tag(model, judges, place); value < least) {
        least = value;
        best = place;
      }
    }
  }
  return best;
}

bool leap_to_better_places(Model& model) {
  bool has_leapt = false;
  const auto sights = model.sights_by_tag();
  for (std::size_t i = 0; i < sights.size(); ++i) {
    ModelTag& tag = model.tags[i];
    if (!tag.is_placed || tag.is_origin || sights[i].size() < 3) continue;
    // A hand-held frame with no other tag agrees wherever the tag is.
    std::vector<Sight> witnesses = sights[i];
    std::erase_if(witnesses, [](const Sight& one) {
      return !one.frame->stretch && one.frame->views.size() < 2;
    });
    if (witnesses.empty()) continue;
    const std::vector<Sight> judges = judges_among(witnesses);
    const Rigid place = locate_tag(model, judges);
    if (!is_much_better(misfit_of_tag(model, judges, place),
                        misfit_of_tag(model, judges, tag.place.pose())))
      continue;
    tag.place.move_to(place);
    has_leapt = true;
  }
  if (model.input->is_robot) return has_leapt;

  FramePlacer placer(model);
  for (ModelFrame& frame : model.frames) {
    const double before = frame.is_placed ? misfit_of_frame(model, frame, frame.pose.pose()) : 1e9;
    const auto found = is_much_better(0, before) ? placer.solve(model, frame) : std::nullopt;
    if (!found || !is_much_better(misfit_of_frame(model, frame, to_rigid(found->pose)), before))
      continue;
    frame.pose = {to_rigid(found->pose)};
    has_leapt = frame.is_placed = true;
  }
  return has_leapt;
}

std::vector<std::vector<std::size_t>> groups_of_tags(const Model& model) {
  Groups groups(model.tags.size());
  std::vector<bool> is_seen(model.tags.size());
  for (const ModelFrame& frame : model.frames) {
    for (const ModelView& view : frame.views) {
      groups.join(view.tag, frame.views.front().tag);
      is_seen[view.tag] = true;
    }
  }
  std::vector<std::vector<std::size_t>> members(model.tags.size());
  for (std::size_t tag = 0; tag < members.size(); ++tag) {
    if (is_seen[tag]) members[groups.leader(tag)].push_back(tag);
  }
  std::erase(members, std::vector<std::size_t>());
  std::ranges::stable_sort(members, std::greater(), [](const auto& group) { return group.size(); });
  return members;
}

Groups::Groups(std::size_t count) : parents_(count) {
  std::iota(parents_.begin(), parents_.end(), 0);
}

std::size_t Groups::leader(std::size_t member) {
  while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
  return member;
}

}  // namespace tagd
