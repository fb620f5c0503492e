tagd_test(sources SOURCES files_test.cc recordings_test.cc v4l2_test.cc LIBRARIES tagd::fake_camera)
if(TAGD_GSTREAMER)
  target_sources(sources_test PRIVATE gst_test.cc)
endif()
