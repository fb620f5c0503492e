tagd_library(argus_source argus_source.cc)
target_link_libraries(tagd_argus_source PUBLIC tagd::gstreamer_source)
