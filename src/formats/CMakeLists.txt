find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(Decompressors REQUIRED IMPORTED_TARGET liblz4 libzstd)

# The folders calibration and layout are part of tagd::pose.
tagd_library(formats
  file_format.cc pixels.cc raw_pixels.cc
  image/decode.cc image/image_file.cc image/jpeg.cc image/jpeg_encoder.cc image/pgm.cc
  image/png.cc image/png_encoder.cc
  mavlink/framing.cc mavlink/messages.cc
  mcap/bag.cc mcap/decompress.cc mcap/mcap_index.cc mcap/mcap_reader.cc mcap/mcap_scanner.cc
  mcap/mcap_writer.cc
  odometry/odometry_csv.cc odometry/odometry_file.cc odometry/odometry_log.cc
  recording/pose_inputs.cc result/json_report.cc result/mirror.cc result/report_parser.cc
  ros/camera_info.cc ros/graph_message.cc ros/names.cc ros/odometry_message.cc
  ros/result_messages.cc ros/ros_messages.cc ros/transforms.cc
  video/jpeg_stream.cc video/y4m.cc wpilib/data_log_writer.cc wpilib/wpilib.cc)
target_link_libraries(tagd_formats
  PUBLIC tagd::base tagd::families tagd::jpeg tagd::pose
  PRIVATE JPEG::JPEG PkgConfig::Decompressors PNG::PNG ZLIB::ZLIB)

if(TAGD_OPENCV_IO)
  find_package(TIFF REQUIRED)
  target_sources(tagd_formats PRIVATE image/opencv_image.cc image/tiff.cc)
  target_link_libraries(tagd_formats PRIVATE tagd::opencv_io TIFF::TIFF)
else()
  target_sources(tagd_formats PRIVATE image/without_opencv.cc)
endif()

if(TAGD_SQLITE)
  find_package(SQLite3 REQUIRED)
  target_sources(tagd_formats PRIVATE mcap/sqlite_bag.cc)
  target_link_libraries(tagd_formats PRIVATE SQLite::SQLite3)
else()
  target_sources(tagd_formats PRIVATE mcap/without_sqlite.cc)
endif()

if(TAGD_FFMPEG)
  pkg_check_modules(FFmpeg REQUIRED IMPORTED_TARGET libavcodec libavformat libavutil libswscale)
  target_sources(tagd_formats PRIVATE
    video/ffmpeg_container.cc video/ffmpeg_luma.cc video/ffmpeg_mp4_writer.cc
    video/ffmpeg_video.cc)
  target_link_libraries(tagd_formats PRIVATE PkgConfig::FFmpeg)
else()
  target_sources(tagd_formats PRIVATE video/without_ffmpeg.cc)
endif()
