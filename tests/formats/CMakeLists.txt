find_package(PNG REQUIRED)

tagd_test(formats
  SOURCES calibration_test.cc images_test.cc layout_test.cc left_out_test.cc odometry_test.cc
          real_files_test.cc result_test.cc
  LIBRARIES tagd::kinds tagd::service tagd::synthetic_poses tagd::test_files PNG::PNG)
target_compile_definitions(formats_test PRIVATE TAGD_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples"
  TAGD_FFMPEG=$<BOOL:${TAGD_FFMPEG}> TAGD_OPENCV_IO=$<BOOL:${TAGD_OPENCV_IO}>
  TAGD_SQLITE=$<BOOL:${TAGD_SQLITE}>)
if(TAGD_FFMPEG)
  target_sources(formats_test PRIVATE ffmpeg_test.cc)
endif()
if(TAGD_OPENCV_IO)
  target_sources(formats_test PRIVATE opencv_test.cc)
  find_package(TIFF REQUIRED)
  target_link_libraries(formats_test PRIVATE tagd::opencv_io TIFF::TIFF)
endif()
