tagd_library(cli
  board_flags.cc completion.cc config_flag.cc detect.cc export.cc flags.cc output_file.cc
  picture_folder.cc print.cc progress_bar.cc review.cc run.cc version.cc
  calibrate/calibrate_command.cc
  check/check_cameras.cc check/check_command.cc check/check_machine.cc check/check_outputs.cc
  survey/survey_command.cc survey/survey_folder.cc survey/survey_reader.cc)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS "${version_definitions}")
if(TAGD_OPENCV_IO)
  target_sources(tagd_cli PRIVATE calibrate/calibrate.cc)
else()
  target_sources(tagd_cli PRIVATE calibrate/without_opencv.cc)
endif()
target_link_libraries(tagd_cli PRIVATE
  tagd::calibrate tagd::jsonl_output tagd::mavlink_output tagd::networktables_output
  tagd::recording_output tagd::review tagd::ros2 tagd::service tagd::survey tagd::v4l2_source)

add_executable(tagd main.cc)
tagd_configure(tagd)
target_link_libraries(tagd PRIVATE tagd::cli tagd::kinds)
