#include "base/text.h"

#include <yaml-cpp/binary.h>

#include <iomanip>
#include <sstream>

#include "base/bytes.h"

namespace tagd {

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    escaped += letter == '<' ? "&lt;" : letter == '&' ? "&amp;" : std::string(1, letter);
  }
  return escaped;
}

std::string base64(std::string_view bytes) {
  return YAML::EncodeBase64(as_bytes(bytes).data(), bytes.size());
}

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::string size_text(int width, int height) {
  return std::to_string(width) + " x " + std::to_string(height);
}

std::string with_decimals(double number, int decimals) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << number;
  const std::string digits = text.str();
  const bool is_negative_zero = digits.find_first_not_of("-0.") == std::string::npos;
  return is_negative_zero && digits.starts_with('-') ? digits.substr(1) : digits;
}

}  // namespace tagd
