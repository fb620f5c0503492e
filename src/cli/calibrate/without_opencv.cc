#include "cli/calibrate/calibrate.h"
#include "tagd/error.h"

namespace tagd {

int calibrate(const Arguments& /*arguments*/) {
  throw Error(
      "this tagd was built without OpenCV, which calibration needs; install libopencv-calib3d-dev "
      "and build with -DTAGD_OPENCV_IO=ON, or record the board with 'tagd run --record=FOLDER' and "
      "calibrate on another machine");
}

}  // namespace tagd
