# The settings that every target of the project shares.
function(tagd_configure target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${tagd_SOURCE_DIR}/src>)
  # Without contraction, every compiler and processor rounds src/detect/core's arithmetic alike.
  set(host -Wall -Wextra -Wshadow -ffp-contract=off -fno-math-errno -fno-trapping-math)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND host -Wno-subobject-linkage) # It takes the files of a unity build for headers.
    if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
      list(APPEND host -Wno-dangling-reference) # It suspects any temporary among the arguments.
    endif()
  endif()
  if(TAGD_WERROR)
    list(APPEND host -Werror)
  endif()
  if(TAGD_SANITIZE)
    list(APPEND host -fsanitize=${TAGD_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${TAGD_SANITIZE})
  endif()
  set(device --expt-relaxed-constexpr --fmad=false -Xcompiler=-Wall,-Wextra
             -Xptxas=--warn-on-spills)
  if(TAGD_WERROR)
    list(APPEND device --Werror=all-warnings -Xcompiler=-Werror)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${host}>"
                                           "$<$<COMPILE_LANGUAGE:CUDA>:${device}>")
  if(TAGD_UNITY AND tagd_precompiled)
    target_precompile_headers(${target} REUSE_FROM ${tagd_precompiled})
    target_compile_options(${target} PRIVATE ${tagd_precompiled_options})
  endif()
endfunction()

# tagd_library(NAME SOURCES...) makes the static library tagd_NAME, also called tagd::NAME.
function(tagd_library name)
  add_library(tagd_${name} STATIC ${ARGN})
  add_library(tagd::${name} ALIAS tagd_${name})
  tagd_configure(tagd_${name})
  if(BUILD_SHARED_LIBS)
    # install.cmake links the shared libraries from these objects.
    set_target_properties(tagd_${name} PROPERTIES
      CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  endif()
endfunction()

# tagd_public_library(NAME SOURCES...) makes a library that other projects may link.
function(tagd_public_library name)
  tagd_library(${name} ${ARGN})
  set_target_properties(tagd_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(tagd_${name} INTERFACE cxx_std_20)
endfunction()
