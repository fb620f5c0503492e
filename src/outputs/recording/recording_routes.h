#pragma once

#include <filesystem>
#include <vector>

#include "base/http/http_message.h"

namespace tagd {

/// To list, download and protect tagd's own recordings in a folder.
std::vector<Route> recording_routes(const std::filesystem::path& folder);

}  // namespace tagd
