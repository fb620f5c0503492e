tagd_test(pose_files SOURCES calibration_test.cc layout_test.cc LIBRARIES tagd::pose tagd::test_files)
target_compile_definitions(pose_files_test PRIVATE TAGD_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
