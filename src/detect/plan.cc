#include "detect/plan.h"

#include <algorithm>
#include <string>

#include "detect/evidence.h"

namespace tagd {
namespace {

void check_range(const char* option, int value, int least, int most) {
  if (value >= least && value <= most) return;
  throw InputError(std::string(option) + " is " + std::to_string(value) + ", but must be from " +
                   std::to_string(least) + " to " + std::to_string(most));
}

/// Where several views find a tag equally well, the earlier one counts.
std::vector<View> views_for(Mode mode, int finest) {
  if (mode == Mode::kFast) return {{finest}};
  if (mode == Mode::kFar) return {{finest, ViewFilter::kNone, ViewContrast::kStark}};
  const View usual{.scale = 2 * finest, .takes_bowed_sides = true};
  const View for_small_tags{finest, ViewFilter::kSharpen, ViewContrast::kBold};
  const View for_soft_or_crossed_tags{.scale = std::min(4 * finest, kMaxViewScale),
                                      .filter = ViewFilter::kMedian,
                                      .takes_bowed_sides = true};
  const View for_shadows{2 * finest, ViewFilter::kNone, ViewContrast::kRatio};
  return {usual, for_small_tags, for_soft_or_crossed_tags, for_shadows};
}

/// ArUco markers are often small, and printed close together, so even kFast seeks them as kFar
/// does.
std::vector<View> views_for(const DetectorOptions& options, int finest) {
  std::vector<View> views = views_for(options.mode, finest);
  if (options.mode != Mode::kFast || options.decimate ||
      std::ranges::none_of(options.families, is_aruco))
    return views;
  if (std::ranges::all_of(options.families, is_aruco)) views.clear();
  views.push_back(views_for(Mode::kFar, 1).front());
  return views;
}

}  // namespace

SearchPlan make_plan(const DetectorOptions& options) {
  const int finest = options.decimate.value_or(options.mode == Mode::kFast ? 2 : 1);
  check_range("decimate", finest, 1, kMaxViewScale / 2);
  check_range("threads", options.threads, 1, 256);
  if (options.families.empty()) throw InputError("no family is given; name at least one");

  SearchPlan plan;
  plan.views = views_for(options, finest);
  plan.is_thorough = options.mode == Mode::kBest;
  if (options.lens) check_lens(*options.lens);
  plan.lens = options.lens;
  plan.is_mirrored = options.mirrored;
  int most_codes = 0;
  for (auto family = options.families.begin(); family != options.families.end(); ++family) {
    const bool repeated = std::find(options.families.begin(), family, *family) != family;
    if (repeated) continue;
    for (const bool is_inverted : {false, true}) {
      if (is_inverted && !options.inverted) continue;
      plan.codebooks.emplace_back(*family, options.max_hamming,
                                  static_cast<int>(plan.codebooks.size()),
                                  TagLook{is_inverted, options.mirrored});
    }
    most_codes = std::max(most_codes, static_cast<int>(plan.codebooks.back().codes().size()));
  }
  if (std::ranges::any_of(options.families, is_very_dense) &&
      std::ranges::count(options.families, Family::kTag36h11) == 0) {
    plan.decoy = Family::kTag36h11;
    const int index = static_cast<int>(plan.codebooks.size());
    plan.codebooks.emplace_back(*plan.decoy, std::nullopt, index, TagLook{false, options.mirrored})
        .forgo_second_look();
  }
  for (const int id : options.ids) check_range("one of the ids", id, 0, most_codes - 1);
  plan.ids = options.ids;
  std::ranges::sort(plan.ids);
  return plan;
}

}  // namespace tagd
