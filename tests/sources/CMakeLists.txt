tagd_test(sources
  SOURCES damaged_recordings_test.cc files_test.cc recordings_test.cc tegra_test.cc v4l2_test.cc
  LIBRARIES tagd::detector tagd::fake_camera)
target_compile_definitions(sources_test PRIVATE TAGD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
if(TAGD_SQLITE)
  find_package(SQLite3 REQUIRED)
  target_sources(sources_test PRIVATE sqlite_test.cc)
  target_link_libraries(sources_test PRIVATE SQLite::SQLite3)
endif()
if(TAGD_GSTREAMER)
  target_sources(sources_test PRIVATE gst_test.cc)
endif()
