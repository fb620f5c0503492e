if(TAGD_CUDA)
  tagd_cuda_batch(sources
    boundary.cu cluster.cu cuda_search.cu device.cu examine.cu gray.cu label.cu pattern.cu
    propose.cu read.cu report.cu trace.cu views.cu workspace.cu
    jpeg/decoder.cu jpeg/transform.cu jpeg/walk.cu)
  tagd_library(kernels ${sources})
  target_link_libraries(tagd_kernels PUBLIC tagd::cuda_runtime)
else()
  tagd_library(kernels without_cuda.cc)
endif()
target_include_directories(tagd_kernels PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(tagd_kernels PUBLIC tagd::families tagd::jpeg)
