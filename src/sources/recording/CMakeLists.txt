tagd_library(recording_source
  recorded_lenses.cc recorded_offsets.cc recording_reader.cc recording_source.cc)
target_link_libraries(tagd_recording_source PUBLIC tagd::pipeline)
