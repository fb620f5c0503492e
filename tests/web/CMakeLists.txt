tagd_test(web SOURCES http_test.cc status_test.cc LIBRARIES tagd::web tagd::test_files)
