tagd_library(survey report/figures.cc report/report_html.cc report/report_json.cc survey_input.cc)
target_link_libraries(tagd_survey PUBLIC tagd::formats tagd::pose)

if(TAGD_SURVEY)
  find_package(Eigen3 3.4 REQUIRED NO_MODULE)
  find_package(Ceres 2.0 REQUIRED)
  target_sources(tagd_survey PRIVATE
    adjustment.cc advice.cc errors.cc findings.cc held_out.cc least_squares.cc model.cc noise.cc
    odometry_match.cc placing.cc robot_start.cc survey.cc twins.cc)
  target_link_libraries(tagd_survey PRIVATE Ceres::ceres Eigen3::Eigen)
else()
  target_sources(tagd_survey PRIVATE without_ceres.cc)
endif()
