find_package(gflags REQUIRED)
find_package(PNG REQUIRED)

add_executable(tagd
  check.cc detect.cc detector_flags.cc flags.cc log.cc main.cc picture_folder.cc pose_flags.cc
  progress_bar.cc run.cc settings_flags.cc)
tagd_configure(tagd)
target_sources(tagd PRIVATE version.cc)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS "${version_definitions}")
target_link_libraries(tagd PRIVATE tagd::daemon tagd::render gflags PNG::PNG)
