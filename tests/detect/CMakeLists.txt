if(TAGD_CUDA)
  set(cuda_sources device_memory_test.cu)
endif()
tagd_test(detector
  SOURCES api_test.cc core_test.cc finding_test.cc frames.cc hard_scenes_test.cc nap_test.cc
          oracle.cc own_families_test.cc reported_test.cc second_look_test.cc stages_test.cc
          ../support/hard_scene.cc ${cuda_sources}
  LIBRARIES tagd::detector tagd::draw)
tagd_test(allocation SOURCES allocation_test.cc LIBRARIES tagd::detector tagd::draw)
if(TAGD_PROGRAM)
  target_sources(detector_test PRIVATE jpeg_test.cc $<$<BOOL:${TAGD_CUDA}>:gpu_jpeg.cu>)
  target_compile_definitions(detector_test PRIVATE TAGD_CUDA=$<BOOL:${TAGD_CUDA}>)
  target_link_libraries(detector_test PRIVATE tagd::formats tagd::test_files)
  tagd_test(families SOURCES families_test.cc LIBRARIES tagd::libapriltag)
  tagd_test(photos SOURCES photos_test.cc LIBRARIES tagd::detector tagd::formats tagd::libapriltag)
endif()
