#pragma once

#include <functional>
#include <string>

#include "tagd/detector.h"

namespace tagd::benchmark {

/// Reads BACKEND:MODE:HOW, where HOW is spin or sleep for cuda, and a count of threads for cpu.
DetectorOptions parse_contender(const std::string& name);

struct Outcome {
  std::size_t tags;
  bool buffers_grew;
};

/// Searches a frame for tag36h11.
using Contender = std::function<Outcome(const FrameView&)>;

/// `name` is as for parse_contender, or libapriltag.
Contender make_contender(const std::string& name);

}  // namespace tagd::benchmark
