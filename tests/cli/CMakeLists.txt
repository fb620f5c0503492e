find_package(nlohmann_json REQUIRED)

tagd_test(cli
  SOURCES corpus_test.cc detect_test.cc poses_test.cc program.cc run_test.cc service_test.cc usage_test.cc
  LIBRARIES tagd::capture tagd::draw tagd::test_files nlohmann_json::nlohmann_json)
target_compile_definitions(cli_test PRIVATE
  TAGD_PROGRAM="$<TARGET_FILE:tagd>" TAGD_OPENCV_IO=$<BOOL:${TAGD_OPENCV_IO}>)
add_dependencies(cli_test tagd)
