tagd_test(outputs
  SOURCES capture_order_test.cc line_writer_test.cc matches_test.cc mavlink_test.cc
          networktables_test.cc outputs_test.cc protocol_test.cc udp_test.cc
  LIBRARIES tagd::fake_robot tagd::kinds tagd::service tagd::test_files)
target_compile_definitions(outputs_test PRIVATE TAGD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

if(TAGD_ROS2)
  target_sources(outputs_test PRIVATE ros2_test.cc)
else()
  target_sources(outputs_test PRIVATE without_dds_test.cc)
endif()
