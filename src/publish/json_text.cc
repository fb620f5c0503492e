#include "publish/json_text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace tagd {
namespace {

using Digits = std::array<char, 32>;

std::string_view print(Digits& room, auto... arguments) {
  return {room.data(), std::to_chars(room.data(), room.data() + room.size(), arguments...).ptr};
}

bool is_plain(char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }

}  // namespace

JsonText& JsonText::open(char bracket) {
  raw({&bracket, 1});
  needs_comma_ = false;
  return *this;
}

JsonText& JsonText::close(char bracket) {
  json_ += bracket;
  needs_comma_ = true;
  return *this;
}

JsonText& JsonText::key(std::string_view name) {
  raw("\"").json_.append(name).append("\":");
  needs_comma_ = false;
  return *this;
}

JsonText& JsonText::text(std::string_view value) {
  if (!std::ranges::all_of(value, is_plain)) {
    using nlohmann::json;
    return raw(json(value).dump(-1, ' ', false, json::error_handler_t::replace));
  }
  raw("\"").json_.append(value) += '"';
  return *this;
}

JsonText& JsonText::boolean(bool value) { return raw(value ? "true" : "false"); }

JsonText& JsonText::integer(std::int64_t value) {
  Digits room;
  return raw(print(room, value));
}

JsonText& JsonText::with_decimals(double value, int decimals) {
  double scale = 1;
  for (int i = 0; i < decimals; ++i) scale *= 10;
  value = std::round(value * scale) / scale;
  Digits room;
  return std::isfinite(value) ? real(print(room, value)) : raw("null");
}

JsonText& JsonText::with_digits(double value, int significant_digits) {
  if (!std::isfinite(value)) return raw("null");
  Digits room;
  return real(print(room, value, std::chars_format::general, significant_digits));
}

JsonText& JsonText::real(std::string_view digits) {
  raw(digits);
  if (std::ranges::none_of(digits, [](char c) { return c == '.' || c == 'e'; })) json_ += ".0";
  return *this;
}

JsonText& JsonText::raw(std::string_view json) {
  if (needs_comma_) json_ += ',';
  json_ += json;
  needs_comma_ = true;
  return *this;
}

}  // namespace tagd
