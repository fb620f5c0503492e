#pragma once

#include <map>

#include "tagd/layout.h"

namespace tagd {

/// FIRST's fields by names such as frc2024, with the origin at the blue alliance's right corner.
const std::map<std::string, Layout>& frc_fields();

}  // namespace tagd
