tagd_test(daemon
  SOURCES daemon_test.cc outputs_test.cc pipeline_test.cc poses_test.cc settings_test.cc
          udp_test.cc
  LIBRARIES tagd::daemon tagd::fake_camera)
target_compile_definitions(daemon_test PRIVATE TAGD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
