find_library(APRILTAG_LIBRARY apriltag REQUIRED)
tagd_library(libapriltag libapriltag.cc)
target_include_directories(tagd_libapriltag PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tagd_libapriltag PUBLIC tagd::families PRIVATE ${APRILTAG_LIBRARY})

add_executable(measure contender.cc measure.cc own_frames.cc)
tagd_configure(measure)
target_compile_definitions(measure PRIVATE TAGD_CUDA=$<BOOL:${TAGD_CUDA}>)
target_link_libraries(measure PRIVATE tagd::draw tagd::detector tagd::formats tagd::libapriltag)
if(TAGD_CUDA)
  target_sources(measure PRIVATE gpu_facts.cu)

  find_package(benchmark REQUIRED)
  add_executable(layout_benchmark layouts.cu)
  tagd_configure(layout_benchmark)
  target_link_libraries(layout_benchmark PRIVATE tagd::kernels benchmark::benchmark)

  find_package(CUDAToolkit QUIET)
  if(TARGET CUDA::nvjpeg)
    add_executable(nvjpeg_time nvjpeg_time.cu)
    tagd_configure(nvjpeg_time)
    target_link_libraries(nvjpeg_time PRIVATE tagd::kernels CUDA::nvjpeg)
  endif()
endif()

add_executable(hard_scenes hard_scenes.cc ../../tests/support/hard_scene.cc)
tagd_configure(hard_scenes)
target_link_libraries(hard_scenes PRIVATE tagd::draw tagd::detector tagd::libapriltag)

add_executable(photos photos.cc)
tagd_configure(photos)
target_link_libraries(photos PRIVATE tagd::detector tagd::formats tagd::libapriltag)

foreach(name daemon_latency viewer_cost)
  add_executable(${name} ${name}.cc)
  tagd_configure(${name})
  target_link_libraries(${name} PRIVATE tagd::fake_camera)
endforeach()

add_executable(soak soak/peer.cc soak/rig.cc soak/soak.cc)
tagd_configure(soak)
target_link_libraries(soak PRIVATE tagd::fake_camera tagd::fake_robot)

add_executable(output_latency output_latency.cc)
tagd_configure(output_latency)
target_link_libraries(output_latency PRIVATE
  tagd::fake_robot tagd::kinds tagd::service tagd::synthetic_poses tagd::test_files)

if(TARGET tagd::opencv_calib3d)
  find_package(benchmark REQUIRED)
  add_executable(pose_benchmark pose_benchmark.cc)
  tagd_configure(pose_benchmark)
  target_link_libraries(pose_benchmark PRIVATE
    tagd::opencv_calib3d tagd::draw tagd::synthetic_poses benchmark::benchmark_main)
endif()
