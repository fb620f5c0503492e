find_package(OpenMP REQUIRED COMPONENTS CXX)

add_subdirectory(families)
add_subdirectory(jpeg)
add_subdirectory(cpu)

# It takes in the objects of the folders below it, so that one archive is all there is to install.
tagd_public_library(detector
  detector.cc evidence.cc frame_check.cc merge.cc plan.cc stage_pictures.cc
  $<TARGET_OBJECTS:tagd_cpu> $<TARGET_OBJECTS:tagd_families> $<TARGET_OBJECTS:tagd_jpeg>
  $<TARGET_OBJECTS:tagd_kernels>)
target_link_libraries(tagd_detector
  PUBLIC $<BUILD_INTERFACE:tagd::families>
  PRIVATE $<BUILD_INTERFACE:tagd::cpu> $<BUILD_INTERFACE:tagd::kernels> OpenMP::OpenMP_CXX)
if(TAGD_CUDA)
  target_link_libraries(tagd_detector PRIVATE tagd::cuda_runtime)
endif()
