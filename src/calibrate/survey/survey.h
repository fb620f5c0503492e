#pragma once

#include <functional>

#include "calibrate/survey/model/survey_input.h"
#include "calibrate/survey/survey_result.h"

namespace tagd {

/// Hears how much is done, from 0 to 1.
using SurveyProgress = std::function<void(double share)>;

/// Throws Error in a build without Ceres.
void require_survey();

/// Adjusts the tags, the lenses and, for a robot, its path, mounts and clocks to all frames at
/// once. Throws InputError if the frames allow no result at all.
SurveyResult survey(
    const SurveyInput& input, const SurveyProgress& progress = [](double) {});

}  // namespace tagd
