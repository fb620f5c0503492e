#pragma once

#include <vector>

#include "web/routes.h"

namespace tagd {

/// The files of src/web/page, which are built into the program. index.html is at /.
std::vector<Route> page_routes();

}  // namespace tagd
