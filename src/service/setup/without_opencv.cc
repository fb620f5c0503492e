#include "service/setup/lens_search.h"

namespace tagd {

std::optional<JudgedLens> search_for_lens(const Board& /*board*/, FitModel /*model*/,
                                          const NextPicture& /*next*/,
                                          const std::function<void(LensProgress)>& /*tell*/,
                                          const std::stop_token& /*stop*/) {
  throw Error(
      "this tagd was built without OpenCV, which calibration needs; install libopencv-calib3d-dev "
      "and build with -DTAGD_OPENCV_IO=ON");
}

}  // namespace tagd
