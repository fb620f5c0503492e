find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

tagd_library(capture
  file_format.cc file_source.cc frame_pool.cc gray16.cc input_file.cc jpeg.cc looped_source.cc
  path_source.cc pgm.cc png.cc sim_source.cc y4m.cc)
target_link_libraries(tagd_capture PUBLIC tagd::detector PRIVATE tagd::render JPEG::JPEG PNG::PNG)

if(TAGD_OPENCV_IO)
  target_sources(tagd_capture PRIVATE opencv_image.cc opencv_video.cc)
  target_link_libraries(tagd_capture PRIVATE tagd::opencv_io)
else()
  target_sources(tagd_capture PRIVATE without_opencv.cc)
endif()
