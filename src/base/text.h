#pragma once

#include <string>
#include <string_view>

namespace tagd {

/// For between the tags of XML or HTML, but not for an attribute.
std::string xml_text(std::string_view text);

std::string base64(std::string_view bytes);

/// Rounded to so many digits after the point.
std::string with_decimals(double number, int decimals);

}  // namespace tagd
