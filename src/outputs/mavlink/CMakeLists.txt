find_package(Eigen3 3.4 REQUIRED NO_MODULE)

tagd_library(mavlink_output
  autopilot.cc landing_target.cc link.cc mavlink_output.cc mavlink_table.cc odometer.cc
  vehicle_track.cc)
target_link_libraries(tagd_mavlink_output PUBLIC tagd::pipeline PRIVATE Eigen3::Eigen)
