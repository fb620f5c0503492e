tagd_test(calibrate SOURCES print_command_test.cc
          LIBRARIES tagd::calibrate tagd::fake_camera tagd::test_program)
if(TAGD_OPENCV_IO)
  target_sources(calibrate_test PRIVATE board_scenes.cc calibrate_command_test.cc calibrator_test.cc)
else()
  target_sources(calibrate_test PRIVATE without_opencv_test.cc)
endif()
target_compile_definitions(calibrate_test PRIVATE
  TAGD_OPENCV_IO=$<BOOL:${TAGD_OPENCV_IO}> TAGD_ARUCO=$<TARGET_EXISTS:tagd::opencv_aruco>)
