# Finds a CUDA toolkit, and sets TAGD_CUDA by whether there is one. Makes tagd::cuda_runtime.
include(${CMAKE_CURRENT_LIST_DIR}/architectures.cmake)

if(CMAKE_CUDA_COMPILER)
  set(TAGD_NVCC ${CMAKE_CUDA_COMPILER})
else()
  # JetPack leaves nvcc off the PATH.
  find_program(TAGD_NVCC NAMES $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin)
endif()
# The default is not cached, so that a toolkit that is installed later is taken up.
if(NOT DEFINED TAGD_CUDA AND TAGD_NVCC)
  set(TAGD_CUDA ON)
endif()
if(NOT TAGD_CUDA)
  message(STATUS "tagd: building the CPU back end alone")
  set(TAGD_CUDA OFF)
  return()
elseif(NOT TAGD_NVCC)
  message(FATAL_ERROR "There is no nvcc on the PATH or in /usr/local/cuda/bin. "
                      "On a Jetson, run: sudo apt install nvidia-jetpack")
endif()

set(CMAKE_CUDA_COMPILER ${TAGD_NVCC})
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT "$ENV{CUDAARCHS}" STREQUAL "")
  set(CMAKE_CUDA_ARCHITECTURES $ENV{CUDAARCHS} CACHE STRING "CUDA architectures")
endif()
# The kernels need sm_80, and a parent project may have nvcc's default, which is older.
# Variables here need the prefix: CMake 3.22's search for CUDA appends to a plain `architectures`.
set(tagd_architectures ${CMAKE_CUDA_ARCHITECTURES})
list(FILTER tagd_architectures EXCLUDE REGEX "^[1-7][0-9](-[a-z]+)?$")
if(NOT tagd_architectures)
  tagd_default_architectures(tagd_architectures ${TAGD_NVCC} ${CMAKE_SYSTEM_PROCESSOR})
endif()
set(CMAKE_CUDA_ARCHITECTURES ${tagd_architectures})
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
