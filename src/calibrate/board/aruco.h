#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "calibrate/board/markers.h"
#include "detect/core/gray.h"

// OpenCV's ArUco. A dictionary is named as there, in either case, with or without "DICT_". Each
// function throws InputError for another name, and in a build without ArUco.

namespace tagd {

int aruco_marker_count(std::string_view dictionary);

/// The cells by rows, with the black border: 0 for black and 255 for white.
std::vector<std::uint8_t> aruco_bitmap(std::string_view dictionary, int id);

/// Their corners are good to about a pixel.
std::vector<Marker> find_aruco_markers(std::string_view dictionary, const GrayView& frame);

}  // namespace tagd
