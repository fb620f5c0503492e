tagd_library(recording_source recording_reader.cc recording_source.cc)
target_link_libraries(tagd_recording_source PUBLIC tagd::pipeline)
