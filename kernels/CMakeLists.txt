tagd_library(kernels without_cuda.cc)
target_include_directories(tagd_kernels PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(tagd_kernels PUBLIC tagd::families)
