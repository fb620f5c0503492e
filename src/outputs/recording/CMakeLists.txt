tagd_library(recording_output
  frame_messages.cc record_table.cc recorder.cc recording_folder.cc recording_name.cc
  recording_output.cc recording_routes.cc recording_schedule.cc room_gauge.cc)
target_compile_definitions(tagd_recording_output PRIVATE TAGD_VERSION="${PROJECT_VERSION}")
target_link_libraries(tagd_recording_output PUBLIC tagd::pipeline)
