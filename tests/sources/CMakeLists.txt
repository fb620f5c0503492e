find_package(PNG REQUIRED)

tagd_test(capture
  SOURCES images_test.cc recordings_test.cc sources_test.cc v4l2_test.cc
  LIBRARIES tagd::capture tagd::fake_camera PNG::PNG)

if(TAGD_GSTREAMER)
  target_sources(capture_test PRIVATE gst_test.cc)
endif()

if(TAGD_OPENCV_IO)
  target_sources(capture_test PRIVATE opencv_test.cc)
  target_link_libraries(capture_test PRIVATE tagd::opencv_io)
endif()
