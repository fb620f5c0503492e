tagd_library(logbook_output logbook_output.cc)
target_link_libraries(tagd_logbook_output PUBLIC tagd::pipeline)
