#pragma once

#include "calibrate/survey/findings.h"

namespace tagd {

/// Says what the frames could not tell and what seems wrong, each with what to do about it.
void add_advice(Model& model, const Certainty& certainty, SurveyResult& result);

}  // namespace tagd
