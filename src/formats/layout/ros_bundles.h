#pragma once

#include "base/document/document.h"
#include "tagd/layout.h"

namespace tagd {

/// From the `tag_bundles` of apriltag_ros's file. The name chooses among several.
Layout from_ros_bundles(const Value& file, std::string_view name);

}  // namespace tagd
