#include "base/secrets.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>

namespace tagd {
namespace {

constexpr auto kNone = std::string::npos;
constexpr std::string_view kHidden = "***";

/// As a pipeline's property, or in an address's query.
constexpr auto kSecretKeys = std::to_array<std::string_view>(
    {"user-pw", "proxy-pw", "passphrase", "password", "passwd", "pwd", "token"});

void remove_logins(std::string& text) {
  for (std::size_t start = 0; (start = text.find("://", start)) != kNone;) {
    start += 3;
    const std::size_t at = text.rfind('@', text.find_first_of(" \t\r\n", start));
    if (at != kNone && at >= start) text.erase(start, at + 1 - start);
  }
}

/// `start` is just after the key.
void hide_value(std::string& text, std::size_t start) {
  start = text.find_first_not_of(' ', start);
  if (start == kNone || text[start] != '=') return;
  start = text.find_first_not_of(' ', start + 1);
  if (start == kNone) return;
  const bool is_quoted = text[start] == '"' || text[start] == '\'';
  const std::string ends = is_quoted ? std::string{text[start++], '\n'} : " &\"'\r\n";
  const std::size_t end = std::min(text.find_first_of(ends, start), text.size());
  if (end > start) text.replace(start, end - start, kHidden);
}

}  // namespace

std::string without_secrets(std::string text) {
  remove_logins(text);
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  for (const std::string_view key : kSecretKeys) {
    for (std::size_t at = 0; at + key.size() < text.size(); ++at) {
      if (std::ranges::equal(std::string_view(text).substr(at, key.size()), key, {}, lower))
        hide_value(text, at + key.size());
    }
  }
  return text;
}

}  // namespace tagd
