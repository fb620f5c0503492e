tagd_library(v4l2_source
  camera_list.cc driver_clock.cc tegra_modes.cc v4l2_buffers.cc v4l2_camera.cc v4l2_controls.cc
  v4l2_modes.cc v4l2_source.cc video_control.cc video_device.cc)
target_link_libraries(tagd_v4l2_source PUBLIC tagd::pipeline)
