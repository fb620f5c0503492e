#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace tagd {

/// For between the tags of XML or HTML, but not for an attribute.
std::string xml_text(std::string_view text);

std::string base64(std::string_view bytes);

/// Of its ASCII letters.
std::string lower_case(std::string text);

/// Such as "1280 x 800".
std::string size_text(int width, int height);

/// Rounded to so many digits after the point.
std::string with_decimals(double number, int decimals);

/// Nothing unless all of the text is a number that fits, with no plus sign and no spaces.
template <std::integral Integer>
std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
  Integer number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number, base);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

}  // namespace tagd
