tagd_test(pipeline
  SOURCES doubts_test.cc frame_test.cc mount_history_test.cc peer_clock_test.cc replay_test.cc
          status_test.cc
  LIBRARIES tagd::kinds tagd::service tagd::test_files)
if(TAGD_CUDA)
  target_sources(pipeline_test PRIVATE device_frame.cu device_frame_test.cc)
endif()
