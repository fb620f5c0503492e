#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/http/http_message.h"

namespace tagd {

/// Built into the program by tools/cmake/page.cmake.
struct PageFile {
  std::string_view name;
  std::string_view text;
};

/// Serves them in a folder such as "/setup/", where index.html is the folder itself.
std::vector<Route> page_routes(std::span<const PageFile> files, const std::string& folder);

}  // namespace tagd
