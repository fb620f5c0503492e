tagd_test(base SOURCES channel_test.cc http_test.cc machine_test.cc plumbing_test.cc
          LIBRARIES tagd::kinds tagd::service tagd::test_files)
