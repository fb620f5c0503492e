find_package(Eigen3 3.4 REQUIRED NO_MODULE)
add_subdirectory(doubts)
add_subdirectory(survey)

tagd_library(calibrate
  board/board.cc board/board_artwork.cc lens/frame_coverage.cc board/markers.cc
  lens/view_picker.cc)
target_link_libraries(tagd_calibrate PUBLIC tagd::detector tagd::draw tagd::families tagd::pose)

if(TAGD_OPENCV_IO)
  target_sources(tagd_calibrate PRIVATE
    lens/calibrator.cc lens/lens_fit.cc board/opencv_board_finder.cc
    lens/opencv_fit_picture.cc lens/opencv_lens_solver.cc lens/opencv_unbend.cc lens/verdict.cc)
  target_link_libraries(tagd_calibrate PRIVATE tagd::opencv_calib3d)
endif()

if(TARGET tagd::opencv_aruco)
  target_sources(tagd_calibrate PRIVATE board/opencv_aruco.cc)
  target_link_libraries(tagd_calibrate PRIVATE tagd::opencv_aruco)
else()
  target_sources(tagd_calibrate PRIVATE board/without_aruco.cc)
endif()
