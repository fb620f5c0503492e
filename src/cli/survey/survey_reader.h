#pragma once

#include "calibrate/survey/model/survey_input.h"
#include "cli/progress_bar.h"
#include "pipeline/settings.h"

namespace tagd {

struct SurveyReading {
  SurveyInput input;
  std::vector<std::string> jpegs;  ///< For each camera of the input, a frame with many tags.
  bool has_bad_input = false;      ///< It was logged and passed over.
};

/// Plays the calibrated cameras of the settings, and takes what the user typed as the priors. With
/// a settings file they are on a robot, and without one hand-held.
SurveyReading read_for_survey(const Settings& settings, ProgressBar& bar);

}  // namespace tagd
