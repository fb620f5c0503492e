tagd_test(families SOURCES families_test.cc LIBRARIES tagd::libapriltag)
