tagd_test(draw SOURCES drawing_test.cc scene_test.cc LIBRARIES tagd::draw)
