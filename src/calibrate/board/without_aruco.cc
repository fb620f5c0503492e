#include "calibrate/board/aruco.h"

namespace tagd {
namespace {

[[noreturn]] void refuse() {
  throw InputError(
      "a ChArUco board needs OpenCV's ArUco, which this build of tagd lacks; the boards aprilgrid "
      "and chessboard do not");
}

}  // namespace

int aruco_marker_count(std::string_view /*dictionary*/) { refuse(); }

std::vector<std::uint8_t> aruco_bitmap(std::string_view /*dictionary*/, int /*id*/) { refuse(); }

std::vector<Marker> find_aruco_markers(std::string_view /*dictionary*/, const GrayView& /*frame*/) {
  refuse();
}

}  // namespace tagd
