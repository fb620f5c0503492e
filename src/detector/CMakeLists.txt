tagd_library(detector detector.cc evidence.cc frame_check.cc merge.cc plan.cc stage_pictures.cc)
target_link_libraries(tagd_detector PUBLIC tagd::families PRIVATE tagd::cpu tagd::kernels)
