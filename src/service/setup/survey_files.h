#pragma once

#include "service/setup/editable_settings.h"
#include "service/setup/survey_run.h"

// Each throws Error and std::system_error.

namespace tagd {

/// Gives the survey a copy of the settings, which no later change disturbs, and deletes any report.
void prepare_survey(const EditableSettings& settings, const SurveyPaths& paths);

/// Whether their cameras and poses are still those that the survey was given.
bool survey_fits(const EditableSettings& settings, const SurveyPaths& paths);

/// The settings with what the survey found, if it fits them.
Tree with_survey(const EditableSettings& settings, const SurveyPaths& paths, bool keeps_layout);

}  // namespace tagd
