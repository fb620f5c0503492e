#include "service/setup/lens_search.h"

namespace tagd {

std::optional<JudgedLens> search_for_lens(const Board& /*board*/, FitModel /*model*/,
                                          const NextPicture& /*next*/,
                                          const std::function<void(LensProgress)>& /*tell*/,
                                          const std::stop_token& /*stop*/) {
  throw Error(
      "calibrating needs OpenCV, and this tagd was built without it (TAGD_OPENCV_IO=OFF); "
      "calibrate with a full build, and upload the file");
}

}  // namespace tagd
