#pragma once

#include <string>

#include "detect/core/gray.h"

namespace tagd {

// Both throw Error.

std::string encode_png(const GrayView& gray);

/// From three bytes a pixel, without padding.
std::string encode_rgb_png(int width, int height, const void* rgb);

}  // namespace tagd
