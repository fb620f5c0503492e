tagd_library(networktables_output
  camera_publisher.cc capture_order.cc networktables.cc networktables_table.cc nt_control.cc
  nt_link.cc nt_session.cc nt_values.cc photon_targets.cc photon_time_sync.cc photon_topics.cc
  robot_feed.cc robot_tables.cc tagd_topics.cc)
target_compile_definitions(tagd_networktables_output PRIVATE TAGD_VERSION="${PROJECT_VERSION}")
target_link_libraries(tagd_networktables_output PUBLIC tagd::pipeline PRIVATE tagd::asio)
