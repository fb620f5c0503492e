tagd_test(publish SOURCES json_lines_test.cc networktables_test.cc protocol_test.cc
          LIBRARIES tagd::fake_robot tagd::publish tagd::test_files)
