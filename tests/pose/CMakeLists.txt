tagd_test(pose
  SOURCES bundle_test.cc camera_pose_test.cc geometry_test.cc robot_pose_test.cc status_test.cc
          tag_pose_test.cc
  LIBRARIES tagd::detector tagd::draw tagd::formats tagd::synthetic_poses tagd::test_files)
if(TARGET tagd::opencv_calib3d)
  target_sources(pose_test PRIVATE opencv_test.cc)
  target_link_libraries(pose_test PRIVATE tagd::opencv_calib3d)
endif()
