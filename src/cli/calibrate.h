#pragma once

#include <span>
#include <string>

namespace tagd {

/// The work of `tagd calibrate`. A build without OpenCV has one that only says so.
int calibrate(std::span<const std::string> inputs);

}  // namespace tagd
