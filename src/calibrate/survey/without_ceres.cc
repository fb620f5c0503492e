#include "calibrate/survey/survey.h"

namespace tagd {

void require_survey() {
  throw Error(
      "this tagd was built without Ceres, which a survey needs; install libceres-dev and build "
      "with -DTAGD_SURVEY=ON");
}

SurveyResult survey(const SurveyInput& /*input*/, const SurveyProgress& /*progress*/) {
  require_survey();
  return {};
}

}  // namespace tagd
