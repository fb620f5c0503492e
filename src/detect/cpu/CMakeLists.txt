find_package(OpenMP REQUIRED COMPONENTS CXX)

tagd_library(cpu boundary.cc cluster.cc cpu_search.cc decode.cc fit.cc label.cc order.cc
             pattern.cc second_look.cc threshold.cc trace.cc views.cc workspace.cc)
target_link_libraries(tagd_cpu PUBLIC tagd::families tagd::jpeg PRIVATE OpenMP::OpenMP_CXX)
if(TAGD_SANITIZE)
  # Sanitized builds hardly optimise, which leaves these loops too slow for a camera.
  target_compile_options(tagd_cpu PRIVATE -O1)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # SSE4.2 and POPCNT, which the small Atom and Celeron boards on robots have too.
  target_compile_options(tagd_cpu PRIVATE -march=x86-64-v2)
endif()
