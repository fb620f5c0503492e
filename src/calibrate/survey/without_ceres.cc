#include "calibrate/survey/survey.h"

namespace tagd {

void require_survey() {
  throw Error(
      "a survey needs Ceres, and this tagd was built without it (TAGD_SURVEY=OFF); run the "
      "survey on a machine with a full build");
}

SurveyResult survey(const SurveyInput& /*input*/, const SurveyProgress& /*progress*/) {
  require_survey();
  return {};
}

}  // namespace tagd
