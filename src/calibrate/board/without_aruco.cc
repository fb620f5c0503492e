#include "calibrate/board/aruco.h"

namespace tagd {
namespace {

[[noreturn]] void refuse() {
  throw InputError(
      "this tagd was built without OpenCV's ArUco, which a ChArUco board needs; install "
      "libopencv-contrib-dev and build with -DTAGD_OPENCV_IO=ON -DTAGD_ARUCO=ON, or use the board "
      "aprilgrid or chessboard");
}

}  // namespace

int aruco_marker_count(std::string_view /*dictionary*/) { refuse(); }

std::vector<std::uint8_t> aruco_bitmap(std::string_view /*dictionary*/, int /*id*/) { refuse(); }

std::vector<Marker> find_aruco_markers(std::string_view /*dictionary*/, const GrayView& /*frame*/) {
  refuse();
}

}  // namespace tagd
