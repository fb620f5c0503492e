tagd_test(publish SOURCES json_lines_test.cc LIBRARIES tagd::publish tagd::test_files)
