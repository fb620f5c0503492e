#pragma once

#include <vector>

#include "base/http/http_message.h"

namespace tagd {

/// The files of src/service/dashboard/page, which are built into the program. index.html is at /.
std::vector<Route> page_routes();

}  // namespace tagd
