cmake_minimum_required(VERSION 3.22)
project(tagd VERSION 0.1.0 LANGUAGES CXX)

option(TAGD_OPENCV_IO "Read and write the image and video formats that need OpenCV" ON)
option(TAGD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TAGD_WERROR "Treat warnings as errors" OFF)
set(TAGD_SANITIZE "" CACHE STRING "Sanitizers for host code, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(tools/cmake/cuda.cmake)
include(tools/cmake/targets.cmake)

add_subdirectory(src/families)
add_subdirectory(src/render)

if(TAGD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
