tagd_library(survey_model model/errors.cc model/model.cc model/spacings.cc model/survey_input.cc)
target_link_libraries(tagd_survey_model PUBLIC tagd::formats tagd::pose PRIVATE Eigen3::Eigen)

tagd_library(survey report/figures.cc report/report_html.cc report/report_json.cc)
target_link_libraries(tagd_survey PUBLIC tagd::survey_model)

if(TAGD_SURVEY)
  find_package(Ceres 2.0 REQUIRED)
  target_sources(tagd_survey PRIVATE
    model/adjustment.cc model/sparse_fit.cc model/noise.cc
    advice.cc findings.cc held_out.cc odometry_match.cc placing.cc robot_start.cc survey.cc
    twins.cc)
  target_link_libraries(tagd_survey PRIVATE Ceres::ceres Eigen3::Eigen)
else()
  target_sources(tagd_survey PRIVATE without_ceres.cc)
endif()
