# The detector's tests alone, for tools/portability. Cross-compiled, they need no library for the
# other processor: GoogleTest is built from its sources, and of tagd::pose the scenes use one file.
cmake_minimum_required(VERSION 3.22)
project(tagd_aarch64 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
enable_testing()
add_subdirectory(../.. tagd)
add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)
target_compile_options(gtest PRIVATE -O0)
target_compile_options(gmock PRIVATE -O0)

tagd_library(pose ${tagd_SOURCE_DIR}/src/pose/rigid.cc)
target_include_directories(tagd_pose SYSTEM PRIVATE /usr/include/eigen3)
add_subdirectory(${tagd_SOURCE_DIR}/src/draw draw)

include(${tagd_SOURCE_DIR}/tests/tagd_test.cmake)
add_subdirectory(${tagd_SOURCE_DIR}/tests/detect detect)
