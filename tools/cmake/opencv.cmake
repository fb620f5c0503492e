# Debian and Ubuntu ship OpenCV's own CMake files only in libopencv-dev, which brings every module,
# so those that tagd needs are looked up one by one.
find_path(OPENCV_INCLUDE_DIR opencv2/imgcodecs.hpp PATH_SUFFIXES opencv4 REQUIRED)

# opencv_target(NAME MODULE...) makes tagd::opencv_NAME.
function(opencv_target name)
  add_library(tagd::opencv_${name} INTERFACE IMPORTED)
  target_include_directories(tagd::opencv_${name} INTERFACE ${OPENCV_INCLUDE_DIR})
  foreach(module ${ARGN})
    find_library(OPENCV_${module}_LIBRARY opencv_${module} REQUIRED)
    target_link_libraries(tagd::opencv_${name} INTERFACE ${OPENCV_${module}_LIBRARY})
  endforeach()
endfunction()

opencv_target(io imgcodecs imgproc core)
opencv_target(calib3d calib3d imgproc core)

# ArUco is in objdetect from OpenCV 4.7 on. Before that it is in contrib, a large package.
option(TAGD_ARUCO "Print and find ChArUco boards" ON)
if(TAGD_ARUCO AND EXISTS ${OPENCV_INCLUDE_DIR}/opencv2/objdetect/aruco_detector.hpp)
  opencv_target(aruco objdetect core)
elseif(TAGD_ARUCO AND EXISTS ${OPENCV_INCLUDE_DIR}/opencv2/aruco.hpp)
  opencv_target(aruco aruco core)
elseif(TAGD_ARUCO)
  message(WARNING "This OpenCV has no ArUco, so tagd will refuse ChArUco boards. "
                  "Debian and Ubuntu have it in libopencv-contrib-dev.")
endif()
