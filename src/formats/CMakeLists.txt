find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

tagd_library(capture
  camera.cc camera_list.cc camera_source.cc decode.cc file_format.cc file_source.cc frame_pool.cc
  gray16.cc input_file.cc jpeg.cc looped_source.cc path_source.cc pgm.cc png.cc png_encoder.cc
  recording_source.cc replace_file.cc sim_source.cc v4l2_camera.cc v4l2_controls.cc v4l2_modes.cc
  video_device.cc y4m.cc)
target_link_libraries(tagd_capture
  PUBLIC tagd::detector tagd::record tagd::draw tagd::status PRIVATE JPEG::JPEG PNG::PNG)

if(TAGD_GSTREAMER)
  pkg_check_modules(GStreamer REQUIRED IMPORTED_TARGET gstreamer-app-1.0 gstreamer-video-1.0)
  target_sources(tagd_capture PRIVATE gst_camera.cc)
  target_link_libraries(tagd_capture PRIVATE PkgConfig::GStreamer)
else()
  target_sources(tagd_capture PRIVATE without_gstreamer.cc)
endif()

if(TAGD_OPENCV_IO)
  target_sources(tagd_capture PRIVATE opencv_image.cc opencv_video.cc)
  target_link_libraries(tagd_capture PRIVATE tagd::opencv_io)
else()
  target_sources(tagd_capture PRIVATE without_opencv.cc)
endif()
