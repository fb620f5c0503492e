#pragma once

#include <string>

#include "base/http/http_message.h"

namespace tagd {

/// Empty if it is missing.
std::string query_text(const HttpRequest& request, const std::string& key);

}  // namespace tagd
