# Makes tagd::opencv_io. Debian and Ubuntu ship OpenCV's own CMake files only in libopencv-dev, which
# brings every module, so the four that tagd needs are looked up one by one.
find_path(OPENCV_INCLUDE_DIR opencv2/videoio.hpp PATH_SUFFIXES opencv4 REQUIRED)
add_library(tagd::opencv_io INTERFACE IMPORTED)
target_include_directories(tagd::opencv_io INTERFACE ${OPENCV_INCLUDE_DIR})
foreach(module videoio imgcodecs imgproc core)
  find_library(OPENCV_${module}_LIBRARY opencv_${module} REQUIRED)
  target_link_libraries(tagd::opencv_io INTERFACE ${OPENCV_${module}_LIBRARY})
endforeach()

# The oracle of the pose tests, and the peer of their benchmark.
if(TAGD_TESTS)
  find_library(OPENCV_calib3d_LIBRARY opencv_calib3d REQUIRED)
  add_library(tagd::opencv_calib3d INTERFACE IMPORTED)
  target_include_directories(tagd::opencv_calib3d INTERFACE ${OPENCV_INCLUDE_DIR})
  target_link_libraries(tagd::opencv_calib3d INTERFACE ${OPENCV_calib3d_LIBRARY} ${OPENCV_core_LIBRARY})
endif()
