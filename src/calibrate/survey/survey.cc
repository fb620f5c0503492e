#include "calibrate/survey/survey.h"

#include "base/text.h"
#include "calibrate/survey/advice.h"
#include "calibrate/survey/findings.h"
#include "calibrate/survey/held_out.h"
#include "calibrate/survey/model/adjustment.h"
#include "calibrate/survey/model/noise.h"
#include "calibrate/survey/model/spacings.h"
#include "calibrate/survey/placing.h"
#include "calibrate/survey/robot_start.h"
#include "calibrate/survey/twins.h"

namespace tagd {
namespace {

constexpr int kMaxRounds = 14;

/// To adjust another field's layout would give a result that only looks sound.
void refuse_a_foreign_layout(const Model& model) {
  Spacings spacings;
  for (const ModelFrame& frame : model.frames) {
    for (const ModelView& one : frame.views) {
      for (const ModelView& other : frame.views) {
        const ModelTag& first = model.tags[one.tag];
        const ModelTag& second = model.tags[other.tag];
        if (first.id >= second.id || first.typed == nullptr || second.typed == nullptr) continue;
        spacings[{first.id, second.id}] = {
            (to_rigid(one.seen->poses[0]).translation - to_rigid(other.seen->poses[0]).translation)
                .norm(),
            (first.place.base.translation - second.place.base.translation).norm()};
      }
    }
  }
  const auto [kind, factor] = judge_spacings(spacings);
  if (kind == SpacingVerdict::kOtherLayout)
    throw InputError(
        "most tags are not where the layout says; is it the right layout, of the right year?");
  if (kind == SpacingVerdict::kOtherSize)
    throw InputError("the tags fit the layout only if they are " + with_decimals(factor, 2) +
                     " times as large as tag_size says");
}

void make_first_guess(Model& model) {
  if (model.frames.empty()) throw InputError("too few views: no frame shows a tag of a known size");
  refuse_a_foreign_layout(model);
  if (!model.input->is_robot) split_tags_by_neighbours(model);
  choose_origin(model);
  place_frames(model);
  if (std::ranges::none_of(model.frames, &ModelFrame::is_placed))
    throw InputError("too few views: no frame shows a tag of the layout; is it the right layout?");
  if (model.input->is_robot) return start_robot(model);
  place_new_tags(model);
  merge_unplaced_twins(model);
  place_frames(model);
  place_new_tags(model);
}

/// Adjusts with ever less tolerance, so that the outliers stand out only once all else fits.
void settle(Model& model, const SurveyProgress& progress) {
  for (int round = 0; round < kMaxRounds; ++round) {
    progress(1 - std::pow(0.8, round));
    adjust(model);
    if (round == 1) place_new_tags(model);
    const bool has_leapt = leap_to_better_places(model);
    if (!narrow_noise(model) && !has_leapt && round > 1) break;
  }
  adjust(model);
}

}  // namespace

void require_survey() {}

SurveyResult survey(const SurveyInput& input, const SurveyProgress& progress) {
  const auto between = [&](double from, double to) {
    return [&progress, from, to](double share) { progress(std::lerp(from, to, share)); };
  };
  Model model(input);
  make_first_guess(model);
  settle(model, between(0, 0.6));
  if (restart_robot_for_odometry(model)) settle(model, between(0.6, 0.7));
  if (close_loops(model)) {
    model.noise.corner_px = Noise().corner_px;
    settle(model, between(0.6, 0.7));
  }
  while (split_tag_between_visits(model)) continue;
  if (split_tags_by_outliers(model)) {
    model.noise.corner_px *= 25;
    settle(model, between(0.7, 0.8));
  }
  judge_twins(model);
  adjust(model);
  if (mark_open_values(model)) adjust(model);

  progress(0.8);
  const std::optional<double> held_out_px = held_out_error_px(model);
  progress(0.9);
  const Certainty certainty(model);
  SurveyResult result = findings_of(model, certainty);
  result.held_out_error_px = held_out_px;
  add_advice(model, certainty, result);
  return result;
}

}  // namespace tagd
