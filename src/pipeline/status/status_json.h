#pragma once

#include <string>

namespace tagd {

/// The text with U+FFFD for each run of bytes that is not UTF-8, as JSON shows it.
std::string as_utf8(const std::string& text);

}  // namespace tagd
