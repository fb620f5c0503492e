tagd_test(cli
  SOURCES bag_test.cc corpus_test.cc detect_test.cc hints_test.cc poses_test.cc replay_test.cc
          run_test.cc service_test.cc usage_test.cc
  LIBRARIES tagd::draw tagd::fake_robot tagd::kinds tagd::test_program)
if(TAGD_GSTREAMER)
  target_sources(cli_test PRIVATE gstreamer_test.cc)
endif()
target_compile_definitions(cli_test PRIVATE TAGD_FFMPEG=$<BOOL:${TAGD_FFMPEG}>)
