#include "calibrate/survey/twins.h"

#include "base/text.h"
#include "calibrate/survey/model/adjustment.h"
#include "calibrate/survey/model/errors.h"
#include "calibrate/survey/placing.h"

namespace tagd {
namespace {

constexpr std::size_t kLeastViews = 3;
constexpr double kLeastShiftM = 0.015;
constexpr double kClearShiftM = 0.05;
constexpr double kLeastTurnRad = radians(3);

/// A tag that is knocked goes no further.
constexpr double kMaxKnockM = 1;

std::size_t add_twin(Model& model, std::size_t tag) {
  const ModelTag& first = model.tags[tag];
  model.tags.push_back(
      {.id = first.id, .family = first.family, .size_m = first.size_m, .twin_of = tag});
  return model.tags.size() - 1;
}

/// An empty twin stays in the list, so that the indexes hold.
void merge(Model& model, std::size_t twin) {
  for (ModelFrame& frame : model.frames) {
    for (ModelView& view : frame.views) {
      if (view.tag == twin) view.tag = *model.tags[twin].twin_of;
    }
  }
  model.tags[twin].is_placed = false;
}

void trade_places(Model& model, std::size_t twin) {
  const std::size_t tag = *model.tags[twin].twin_of;
  for (ModelFrame& frame : model.frames) {
    for (ModelView& view : frame.views)
      view.tag = view.tag == twin ? tag : view.tag == tag ? twin : view.tag;
  }
  const Rigid place = model.tags[twin].place.pose();
  model.tags[twin].place = {model.tags[tag].place.pose()};
  model.tags[tag].place.move_to(place);
}

Vec6 step_to_twin(const Model& model, const ModelTag& twin) {
  return step_between(model.tags[*twin.twin_of].place.pose(), twin.place.pose());
}

/// Views are of one print if they follow each other, or have another tag in common.
void split_by_neighbours(Model& model, std::size_t tag) {
  std::vector<Sight> sights;
  for (ModelFrame& frame : model.frames) {
    const auto view = std::ranges::find(frame.views, tag, &ModelView::tag);
    if (view != frame.views.end()) sights.push_back({&frame, &*view});
  }
  Groups prints(sights.size() + model.tags.size());
  for (std::size_t i = 0; i < sights.size(); ++i) {
    if (i > 0 && sights[i].frame == sights[i - 1].frame + 1) prints.join(i, i - 1);
    for (const ModelView& other : sights[i].frame->views) {
      const std::size_t neighbour = model.tags[other.tag].twin_of.value_or(other.tag);
      if (neighbour != tag) prints.join(i, sights.size() + neighbour);
    }
  }
  std::map<std::size_t, std::size_t> tag_of_print;
  for (std::size_t i = 0; i < sights.size(); ++i) {
    if (sights[i].frame->views.size() < 2 && !tag_of_print.contains(prints.leader(i))) continue;
    const auto [entry, is_new] = tag_of_print.try_emplace(prints.leader(i), tag);
    if (is_new && tag_of_print.size() > 1 && model.tags.size() < SurveyInput::kMaxTags)
      entry->second = add_twin(model, tag);
    sights[i].view->tag = entry->second;
  }
}

std::vector<Sight> those_that_fit(const Model& model, std::vector<Sight> sights) {
  std::erase_if(sights, [&](const Sight& sight) { return is_outlier(model, sight); });
  return sights;
}

/// Those that have a view that does not fit.
std::set<const ModelFrame*> frames_in_conflict(Model& model) {
  std::set<const ModelFrame*> frames;
  for (const std::vector<Sight>& sights : model.sights_by_tag()) {
    for (const Sight& sight : sights) {
      if (model.tags[sight.view->tag].is_placed && is_outlier(model, sight))
        frames.insert(sight.frame);
    }
  }
  return frames;
}

Model with_twin_from(Model model, std::size_t tag, std::ptrdiff_t first_frame) {
  const std::size_t twin = add_twin(model, tag);
  model.tags[twin].place = {model.tags[tag].place.pose()};
  model.tags[twin].is_placed = true;
  for (ModelFrame& frame : std::span(model.frames).subspan(first_frame)) {
    for (ModelView& view : frame.views) view.tag = view.tag == tag ? twin : view.tag;
  }
  const double corner_px = model.noise.corner_px;
  for (const double factor : {100, 10, 1}) {
    model.noise.corner_px = factor * corner_px;
    adjust(model);
  }
  return model;
}

void explain_move(Model& model, std::size_t twin, bool is_later, const ModelFrame& first_after) {
  ModelTag& tag = model.tags[*model.tags[twin].twin_of];
  const Vec6 step = step_to_twin(model, model.tags[twin]);
  if (is_later && !tag.is_origin) trade_places(model, twin);
  tag.moved_meanwhile = true;
  model.warnings.push_back(
      "Tag " + std::to_string(tag.id) + " moved by " +
      with_decimals(1e3 * step.head<3>().norm(), 0) + " mm and " +
      with_decimals(degrees(step.tail<3>().norm()), 1) + " degrees during the recording" +
      (model.input->is_robot ? ", within its first " + with_decimals(first_after.time_s, 1) + " s"
                             : "") +
      ". The layout has its " + (is_later && tag.is_origin ? "first" : "last") + " place.");
}

void explain_second_print(Model& model, std::size_t twin) {
  ModelTag& tag = model.tags[*model.tags[twin].twin_of];
  const auto distance_m = [&](const ModelTag& one) {
    return (one.place.pose().translation - tag.place.base.translation).norm();
  };
  if (tag.typed != nullptr && distance_m(model.tags[twin]) < distance_m(tag))
    trade_places(model, twin);
  const bool is_known = tag.is_origin || (tag.typed != nullptr && distance_m(tag) < kMaxKnockM);
  tag.is_ambiguous = !is_known;
  model.warnings.push_back(
      "Tag " + std::to_string(tag.id) + " is in two places, " +
      with_decimals(step_to_twin(model, model.tags[twin]).head<3>().norm(), 2) +
      " m apart: its id was printed twice, or it was carried there. " +
      (is_known ? "The layout has only its expected place" : "The layout has neither place") +
      ". Take one print down, or put the id in exclude_tags.");
}

}  // namespace

void split_tags_by_neighbours(Model& model) {
  for (std::size_t tag = 0, count = model.tags.size(); tag < count; ++tag) {
    if (model.tags[tag].typed == nullptr) split_by_neighbours(model, tag);
  }
}

void merge_unplaced_twins(Model& model) {
  for (std::size_t i = 0; i < model.tags.size(); ++i) {
    if (!model.tags[i].twin_of) continue;
    ModelTag& tag = model.tags[*model.tags[i].twin_of];
    if (model.tags[i].is_placed && tag.is_placed) continue;
    if (model.tags[i].is_placed) {
      tag.place = model.tags[i].place;
      tag.is_placed = true;
    }
    merge(model, i);
  }
}

bool close_loops(Model& model) {
  constexpr double kMaxDriftPerExtent = 0.15;
  constexpr double kMaxDriftRad = radians(30);
  Eigen::AlignedBox3d extent;
  for (const ModelTag& tag : model.tags) {
    if (tag.is_placed) extent.extend(tag.place.pose().translation);
  }
  bool has_merged = false;
  for (std::size_t i = 0; i < model.tags.size(); ++i) {
    if (!model.tags[i].twin_of || !model.tags[i].is_placed) continue;
    const Vec6 step = step_to_twin(model, model.tags[i]);
    if (step.head<3>().norm() > kMaxDriftPerExtent * extent.diagonal().norm() ||
        step.tail<3>().norm() > kMaxDriftRad)
      continue;
    merge(model, i);
    has_merged = true;
  }
  return has_merged;
}

bool split_tag_between_visits(Model& model) {
  constexpr int kMaxTries = 12;
  if (model.input->is_robot) return false;
  const std::set<const ModelFrame*> conflicts = frames_in_conflict(model);
  if (conflicts.size() < 2) return false;
  std::optional<Model> best;
  std::size_t fewest = conflicts.size() * 2 / 3;
  int tries = 0;
  for (const std::vector<Sight>& sights : model.sights_by_tag()) {
    const auto count = std::ranges::count_if(
        sights, [&](const Sight& one) { return conflicts.contains(one.frame); });
    if (count < 2 || 10 * count < std::ssize(sights) || model.tags[sights[0].view->tag].twin_of)
      continue;
    for (std::size_t i = 1; i < sights.size() && tries < kMaxTries; ++i) {
      if (sights[i].frame - sights[i - 1].frame <= 2) continue;
      ++tries;
      Model tried =
          with_twin_from(model, sights[i].view->tag, sights[i].frame - model.frames.data());
      if (const std::size_t left = frames_in_conflict(tried).size(); left < fewest) {
        fewest = left;
        best = std::move(tried);
      }
    }
  }
  if (!best) return false;
  model = *std::move(best);
  return true;
}

bool split_tags_by_outliers(Model& model) {
  const auto sights = model.sights_by_tag();
  for (std::size_t tag = 0; tag < sights.size(); ++tag) {
    if (!model.tags[tag].is_placed || model.tags[tag].twin_of) continue;
    std::vector<Sight> outliers = sights[tag];
    std::erase_if(outliers, [&](const Sight& sight) { return !is_outlier(model, sight); });
    if (outliers.size() < kLeastViews) continue;
    const std::size_t twin = add_twin(model, tag);
    model.tags[twin].place = {locate_tag(model, outliers)};
    model.tags[twin].is_placed = true;
    for (const Sight& sight : outliers) sight.view->tag = twin;
  }
  return model.tags.size() > sights.size();
}

void judge_twins(Model& model) {
  for (std::size_t twin = 0; twin < model.tags.size(); ++twin) {
    if (!model.tags[twin].twin_of || !model.tags[twin].is_placed) continue;
    const std::size_t tag = *model.tags[twin].twin_of;
    const auto sights = model.sights_by_tag();
    const std::vector<Sight> own = those_that_fit(model, sights[tag]);
    const std::vector<Sight> other = those_that_fit(model, sights[twin]);
    const Vec6 step = step_to_twin(model, model.tags[twin]);
    const double shift_m = step.head<3>().norm();

    const bool is_apart = shift_m > kLeastShiftM || step.tail<3>().norm() > kLeastTurnRad;
    const std::size_t least_views = std::max(shift_m > kMaxKnockM     ? 1
                                             : shift_m > kClearShiftM ? 2
                                                                      : kLeastViews,
                                             sights[twin].size() / 2);
    if (!is_apart || own.empty() || other.size() < least_views) {
      if (own.empty() && !other.empty() && !model.tags[tag].is_origin) trade_places(model, twin);
      merge(model, twin);
      continue;
    }
    const bool is_later = own.back().frame < other.front().frame;
    if (shift_m < kMaxKnockM && (is_later || other.back().frame < own.front().frame)) {
      explain_move(model, twin, is_later, *(is_later ? other : own).front().frame);
    } else if (shift_m > model.tags[tag].size_m) {
      explain_second_print(model, twin);
    } else {
      merge(model, twin);  // Two prints cannot overlap.
    }
  }
}

}  // namespace tagd
