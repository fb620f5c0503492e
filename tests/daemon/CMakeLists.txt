tagd_test(daemon SOURCES pipeline_test.cc LIBRARIES tagd::daemon)
