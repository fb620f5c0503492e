#pragma once

#include "calibrate/survey/survey_result.h"

// Each is an HTML figure: an SVG and its caption. The page's style gives the classes their colours.

namespace tagd {

std::string field_figure(const SurveyResult& result);

/// For cameras with mounts.
std::string robot_figure(const SurveyResult& result);

std::string errors_figure(const SurveyedCamera& camera, std::string_view jpeg);

}  // namespace tagd
