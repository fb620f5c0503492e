tagd_test(web
  SOURCES access_test.cc channel_test.cc http_test.cc status_test.cc
  LIBRARIES tagd::web tagd::test_files)
