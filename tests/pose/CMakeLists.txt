tagd_test(pose
  SOURCES calibration_test.cc camera_pose_test.cc layout_test.cc real_files_test.cc
          robot_pose_test.cc tag_pose_test.cc
  LIBRARIES tagd::capture tagd::detector tagd::render tagd::synthetic_poses tagd::test_files)
target_compile_definitions(pose_test PRIVATE TAGD_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
if(TARGET tagd::opencv_calib3d)
  target_sources(pose_test PRIVATE opencv_test.cc)
  target_link_libraries(pose_test PRIVATE tagd::opencv_calib3d)
endif()
