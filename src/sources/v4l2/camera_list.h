#pragma once

#include <string>
#include <vector>

#include "sources/v4l2/video_control.h"

namespace tagd {

/// A camera that is plugged in.
struct FoundCamera {
  std::string node;                       ///< Such as /dev/video0.
  std::vector<std::string> stable_names;  ///< By port first, then by id.
  std::string problem;                    ///< If it cannot be examined; the rest is then empty.
  std::string model;
  bool is_usb = false;
  std::vector<std::string> modes;
  std::vector<VideoControl> controls;
};

/// Every node that gives pictures, or cannot be opened. It disturbs no stream.
std::vector<FoundCamera> find_cameras();

/// The links to a node in /dev/v4l/by-path, and then those in /dev/v4l/by-id.
std::vector<std::string> stable_names_of(const std::string& node);

}  // namespace tagd
