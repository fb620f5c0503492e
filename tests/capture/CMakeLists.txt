find_package(PNG REQUIRED)

tagd_test(capture
  SOURCES images_test.cc sources_test.cc
  LIBRARIES tagd::capture tagd::render tagd::test_files PNG::PNG)

if(TAGD_OPENCV_IO)
  target_sources(capture_test PRIVATE opencv_test.cc)
  target_link_libraries(capture_test PRIVATE tagd::opencv_io)
endif()
