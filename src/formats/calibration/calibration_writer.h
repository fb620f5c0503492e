#pragma once

#include <string>

#include "tagd/layout.h"
#include "tagd/lens.h"

// Text that the readers turn back into the same numbers.

namespace tagd {

/// With the keys of ROS's camera_info that describe raw frames.
std::string to_yaml(const Lens& lens);

/// In WPILib's form.
std::string to_json(const Layout& layout);

}  // namespace tagd
