tagd_test(render SOURCES drawing_test.cc scene_test.cc LIBRARIES tagd::render)
