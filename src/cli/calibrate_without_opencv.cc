#include "cli/calibrate.h"
#include "tagd/error.h"

namespace tagd {

int calibrate(const Arguments& /*arguments*/) {
  throw Error(
      "calibrating needs OpenCV, and this tagd was built without it (TAGD_OPENCV_IO=OFF); record "
      "the board with 'tagd run --record=FOLDER', and calibrate from that with a full build");
}

}  // namespace tagd
