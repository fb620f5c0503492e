#pragma once

#include <string>
#include <vector>

#include "sources/v4l2/video_control.h"

namespace tagd {

struct VideoMode {
  std::string_view format;
  std::int64_t width = 0;  ///< Both are 0 if the driver lists no sizes.
  std::int64_t height = 0;
  std::vector<double> rates = {};  ///< The fastest first.
  bool is_range = false;           ///< Smaller sizes work too.
};

/// A camera that is plugged in.
struct FoundCamera {
  std::string node;                       ///< Such as /dev/video0.
  std::vector<std::string> stable_names;  ///< By port first, then by id.
  std::string problem;                    ///< If it cannot be examined; the rest is then empty.
  std::string model;
  bool is_usb = false;
  std::vector<VideoMode> modes;
  std::vector<std::string> mode_lines;  ///< For people, also of those that tagd does not read.
  std::vector<VideoControl> controls;
};

/// Every node that gives pictures, or cannot be opened. It disturbs no stream.
std::vector<FoundCamera> find_cameras();

/// The links to a node in /dev/v4l/by-path, and then those in /dev/v4l/by-id.
std::vector<std::string> stable_names_of(const std::string& node);

}  // namespace tagd
