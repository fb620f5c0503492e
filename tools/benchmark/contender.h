#pragma once

#include <functional>
#include <string>

#include "formats/pixels.h"
#include "tagd/detector.h"

namespace tagd::benchmark {

/// Reads BACKEND:MODE:HOW, where HOW is spin, sleep or auto for cuda, and a count of threads for
/// cpu.
DetectorOptions parse_contender(const std::string& name);

struct Input {
  Pixels pixels;
  std::string file;  ///< The bytes that they were read from.
};

struct Outcome {
  std::size_t tags;
  bool buffers_grew;
  double decode_ms = 0;
};

/// Searches a frame for tag36h11.
using Contender = std::function<Outcome(const Input&)>;

/// `name` is as for parse_contender, or libapriltag. With :jpeg after it, tagd starts from the
/// file.
Contender make_contender(const std::string& name);

}  // namespace tagd::benchmark
