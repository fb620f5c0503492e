tagd_library(sim_source sim_source.cc)
target_link_libraries(tagd_sim_source PUBLIC tagd::pipeline PRIVATE tagd::draw)
