tagd_library(calibrate
  board.cc frame_coverage.cc markers.cc ros_file.cc verdict.cc view_picker.cc)
target_link_libraries(tagd_calibrate PUBLIC tagd::detector tagd::families tagd::pose)

if(TAGD_OPENCV_IO)
  target_sources(tagd_calibrate PRIVATE
    calibrator.cc lens_fit.cc opencv_board_finder.cc opencv_fit_picture.cc opencv_lens_solver.cc
    opencv_unbend.cc)
  target_link_libraries(tagd_calibrate PRIVATE tagd::opencv_calib3d)
endif()

if(TARGET tagd::opencv_aruco)
  target_sources(tagd_calibrate PRIVATE opencv_aruco.cc)
  target_link_libraries(tagd_calibrate PRIVATE tagd::opencv_aruco)
else()
  target_sources(tagd_calibrate PRIVATE without_aruco.cc)
endif()
