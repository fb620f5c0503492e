# Finds a CUDA toolkit, and sets TAGD_CUDA by whether there is one. Makes tagd::cuda_runtime.
include(${CMAKE_CURRENT_LIST_DIR}/architectures.cmake)

if(CMAKE_CUDA_COMPILER)
  set(nvcc ${CMAKE_CUDA_COMPILER})
elseif(NOT "$ENV{CUDACXX}" STREQUAL "")
  set(nvcc $ENV{CUDACXX})
else()
  unset(nvcc)
  find_program(nvcc nvcc PATHS /usr/local/cuda/bin NO_CACHE) # JetPack leaves it off the PATH.
endif()
if(nvcc)
  set(toolkit_found ON)
else()
  set(toolkit_found OFF)
endif()
option(TAGD_CUDA "Build the CUDA back end" ${toolkit_found})
if(NOT TAGD_CUDA)
  message(STATUS "tagd: building the CPU back end alone")
  return()
endif()

if(nvcc)
  set(CMAKE_CUDA_COMPILER ${nvcc})
endif()
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT "$ENV{CUDAARCHS}" STREQUAL "")
  set(CMAKE_CUDA_ARCHITECTURES $ENV{CUDAARCHS} CACHE STRING "CUDA architectures")
elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  tagd_default_architectures(CMAKE_CUDA_ARCHITECTURES ${nvcc} ${CMAKE_SYSTEM_PROCESSOR})
endif()
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.6)
  message(FATAL_ERROR "tagd needs CUDA 12.6 or later, and found ${CMAKE_CUDA_COMPILER_VERSION}. "
                      "-DTAGD_CUDA=OFF builds the CPU back end alone.")
endif()
message(STATUS "tagd: CUDA ${CMAKE_CUDA_COMPILER_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  # Older releases do not know nvcc's flag for C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()

# Linked by its path, since CMake adds it only in projects that have enabled CUDA themselves.
set(CMAKE_CUDA_RUNTIME_LIBRARY None)
find_library(TAGD_CUDA_RUNTIME cudart_static REQUIRED NO_DEFAULT_PATH
             PATHS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
add_library(tagd::cuda_runtime STATIC IMPORTED)
set_target_properties(tagd::cuda_runtime PROPERTIES
  IMPORTED_LOCATION ${TAGD_CUDA_RUNTIME} INTERFACE_LINK_LIBRARIES "dl;pthread;rt")
