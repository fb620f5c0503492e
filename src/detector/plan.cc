#include "detector/plan.h"

#include <algorithm>
#include <string>

namespace tagd {
namespace {

void check_range(const char* option, int value, int least, int most) {
  if (value >= least && value <= most) return;
  throw InputError(std::string(option) + " is " + std::to_string(value) + ", but must be from " +
                   std::to_string(least) + " to " + std::to_string(most));
}

}  // namespace

SearchPlan make_plan(const DetectorOptions& options) {
  const int finest = options.decimate.value_or(options.mode == Mode::kFast ? 2 : 1);
  check_range("decimate", finest, 1, kMaxViewScale / 2);
  check_range("threads", options.threads, 1, 256);
  if (options.families.empty()) throw InputError("no family is given; name at least one");

  SearchPlan plan;
  plan.views.push_back({finest});
  if (options.mode == Mode::kBest) plan.views.push_back({2 * finest});
  for (auto family = options.families.begin(); family != options.families.end(); ++family) {
    const bool repeated = std::find(options.families.begin(), family, *family) != family;
    if (!repeated) plan.codebooks.emplace_back(*family, options.max_hamming);
  }
  return plan;
}

}  // namespace tagd
