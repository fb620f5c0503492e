# The libraries and their tests alone, for tools/portability. Of the other processor's libraries they
# need only Expat and yaml-cpp: GoogleTest is built from its sources, and of the folders that serve
# the program, only the files that these tests call.
cmake_minimum_required(VERSION 3.22)
project(tagd_aarch64 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(TAGD_POSE ON)
enable_testing()
add_subdirectory(../.. tagd)
add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)
target_compile_options(gtest PRIVATE -O0)
target_compile_options(gmock PRIVATE -O0)

set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
include_directories(${tagd_SOURCE_DIR})
include_directories(SYSTEM /usr/include/eigen3)
link_libraries(tagd::pose)
tagd_library(base ../../src/base/text.cc)
tagd_library(formats ../../src/formats/result/json_report.cc ../../src/formats/result/report_parser.cc)
tagd_library(test_files ../support/files.cc)
tagd_library(synthetic_poses ../support/synthetic_poses.cc)
add_subdirectory(../../src/draw draw)

include(../tagd_test.cmake)
add_subdirectory(../detect detect)
add_subdirectory(../pose pose)
