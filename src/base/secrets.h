#pragma once

#include <string>

namespace tagd {

/// For a text that others may see, such as a camera's source or a whole settings file. It takes the
/// login out of each address, and hides the value in each KEY=VALUE whose key names a password or a
/// token.
std::string without_secrets(std::string text);

}  // namespace tagd
