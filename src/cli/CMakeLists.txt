find_package(gflags REQUIRED)

add_executable(tagd
  check.cc detect.cc detector_flags.cc flags.cc log.cc main.cc picture_folder.cc pose_flags.cc
  progress_bar.cc run.cc settings_flags.cc)
tagd_configure(tagd)
target_sources(tagd PRIVATE version.cc)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS "${version_definitions}")
target_link_libraries(tagd PRIVATE tagd::daemon tagd::draw gflags)

target_sources(tagd PRIVATE board_flags.cc calibrate_command.cc output_file.cc print.cc)
target_link_libraries(tagd PRIVATE tagd::calibrate)
if(TAGD_OPENCV_IO)
  target_sources(tagd PRIVATE calibrate.cc)
else()
  target_sources(tagd PRIVATE calibrate_without_opencv.cc)
endif()
