#pragma once

#include <functional>
#include <string>

#include "tagd/detector.h"

namespace tagd::benchmark {

/// Reads BACKEND:MODE:HOW, where HOW is spin or sleep for cuda, and a count of threads for cpu.
DetectorOptions parse_contender(const std::string& name);

/// Searches a frame for tag36h11, and gives the count of tags.
using Contender = std::function<std::size_t(const FrameView&)>;

/// `name` is as for parse_contender, or libapriltag.
Contender make_contender(const std::string& name);

}  // namespace tagd::benchmark
