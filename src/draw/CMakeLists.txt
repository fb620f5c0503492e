tagd_library(draw
  annotate.cc bender.cc bundle_art.cc coverage.cc projection.cc random_scene.cc
  scene.cc sensor.cc sheet.cc sheet_files.cc sim_world.cc)
target_link_libraries(tagd_draw PUBLIC tagd::base tagd::families tagd::pose)
