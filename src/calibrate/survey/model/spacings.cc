#include "calibrate/survey/model/spacings.h"

#include <set>

#include "calibrate/survey/model/model.h"

namespace tagd {

SpacingVerdict judge_spacings(const Spacings& spacings) {
  const auto is_wrong = [](const Spacing& spacing, double factor) {
    return std::abs(factor * spacing.seen_m - spacing.typed_m) >
           0.15 + 0.15 * factor * spacing.seen_m;
  };
  std::size_t wrong = 0;
  std::set<int> in_separate_pairs;
  std::vector<double> factors;
  for (const auto& [ids, spacing] : spacings) {
    factors.push_back(spacing.typed_m / std::max(spacing.seen_m, 1e-3));
    if (!is_wrong(spacing, 1)) continue;
    ++wrong;
    if (!in_separate_pairs.contains(ids.first) && !in_separate_pairs.contains(ids.second))
      in_separate_pairs.insert({ids.first, ids.second});
  }
  if (in_separate_pairs.size() < 4 || 5 * wrong < 2 * spacings.size())
    return {spacings.size() >= 2 && 5 * wrong <= spacings.size() ? SpacingVerdict::kFits
                                                                 : SpacingVerdict::kUnsure};

  const double factor = median(factors);
  const auto still_wrong = std::ranges::count_if(
      spacings, [&](const auto& entry) { return is_wrong(entry.second, factor); });
  const bool is_scaled = spacings.size() >= 4 && 10 * still_wrong <= std::ssize(spacings);
  return {is_scaled ? SpacingVerdict::kOtherSize : SpacingVerdict::kOtherLayout, factor};
}

}  // namespace tagd
