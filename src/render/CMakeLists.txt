tagd_library(render coverage.cc projection.cc random_scene.cc scene.cc sensor.cc)
target_link_libraries(tagd_render PUBLIC tagd::families)
