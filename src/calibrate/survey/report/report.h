#pragma once

#include <span>

#include "calibrate/survey/survey_result.h"

namespace tagd {

/// docs/reference/survey.md describes the keys.
std::string report_json(const SurveyResult& result);

/// One page that needs no other file. `jpegs` has a picture for each camera, which may be empty.
std::string report_html(const SurveyResult& result, std::span<const std::string> jpegs);

}  // namespace tagd
