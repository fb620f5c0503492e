# What TAGD_UNITY does. Most of a build is work on headers and their templates, so files share it.

# Within one target, even names in unnamed namespaces must therefore differ.
set(CMAKE_UNITY_BUILD ${TAGD_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 40)

# tagd_cuda_batch(RESULT FILES...) gives the sources to compile. CMake batches CUDA only from 3.31.
function(tagd_cuda_batch result)
  set(${result} ${ARGN} PARENT_SCOPE)
  if(TAGD_UNITY)
    list(TRANSFORM ARGN REPLACE "(.+)" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\1\"\n")
    string(JOIN "" includes ${ARGN})
    file(CONFIGURE OUTPUT batch.cu CONTENT "${includes}")
    set(${result} ${CMAKE_CURRENT_BINARY_DIR}/batch.cu PARENT_SCOPE)
  endif()
endfunction()

# Precompiled headers suit only code that is compiled as they were, and some targets would differ.
set(tagd_precompiled_options "$<$<COMPILE_LANGUAGE:CXX>:-fPIC;-pthread>")

# tagd_precompile(TARGET HEADERS...) compiles these and the usual standard headers once, with the
# options of this folder. tagd_configure uses those of the target that tagd_precompiled names.
function(tagd_precompile target)
  unset(tagd_precompiled)
  file(CONFIGURE OUTPUT empty.cc CONTENT "")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/empty.cc)
  tagd_configure(${target})
  target_compile_options(${target} PRIVATE ${tagd_precompiled_options})
  set(standard algorithm any atomic chrono condition_variable deque filesystem fstream functional
               future map mutex optional random ranges set span sstream thread variant)
  list(TRANSFORM standard REPLACE "(.+)" "<\\1>")
  target_precompile_headers(${target} PRIVATE ${standard} ${ARGN})
endfunction()
