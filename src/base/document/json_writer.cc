#include "base/document/json_writer.h"

#include <nlohmann/json.hpp>

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

// Numbers are scaled to integers, which print many times as fast.

namespace tagd {
namespace {

constexpr int kMaxExponent = 99;
constexpr int kMaxDigits = 15;
constexpr std::size_t kNumberRoomBytes = 64;

double power_of_ten(int exponent) {
  constexpr int kReach = kMaxExponent + kMaxDigits + 1;
  static const auto kPowers = [] {
    std::array<double, 2 * kReach + 1> powers;
    for (int i = 0; i < std::ssize(powers); ++i) powers[i] = std::pow(10.0, i - kReach);
    return powers;
  }();
  return kPowers[exponent + kReach];
}

/// Of the first digit.
int exponent_of(double magnitude) {
  const int binary = static_cast<int>(std::bit_cast<std::uint64_t>(magnitude) >> 52) - 1023;
  const int least = binary * 78'913 >> 18;  // Times log10(2), rounded down.
  return least + (magnitude >= power_of_ten(least + 1) ? 1 : 0);
}

char* put_integer(char* out, std::int64_t value) { return std::to_chars(out, out + 20, value).ptr; }

/// `units` of the last of its decimals. Zeros at the end are left out, but for one after the point.
char* put_fixed(char* out, double units, int decimals) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative, and lround would be a call.
  const auto whole = static_cast<std::int64_t>(std::abs(units) + 0.5);
  *out = '-';
  out += units < 0 && whole > 0 ? 1 : 0;

  // Copies of a fixed size take no call and no branch, and there is room for what they overrun.
  constexpr int kSpan = 24;
  std::array<char, 3 * kSpan> padded;
  padded.fill('0');
  const char* const point = put_integer(&padded[kSpan], whole) - decimals;
  const char* const first = std::min<const char*>(&padded[kSpan], point - 1);
  std::memcpy(out, first, kSpan);
  out += point - first;
  *out++ = '.';
  std::memcpy(out, point, kSpan);
  while (decimals > 1 && point[decimals - 1] == '0') --decimals;
  return out + decimals;
}

bool is_plain(char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }

}  // namespace

std::string as_utf8(std::string_view text) {
  return nlohmann::json::parse(JsonWriter().text(text).take());
}

std::string exact_text(double number) {
  std::array<char, kNumberRoomBytes> text;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

JsonWriter& JsonWriter::text(std::string_view value) {
  if (!std::ranges::all_of(value, is_plain)) {
    using nlohmann::json;
    return raw(json(value).dump(-1, ' ', false, json::error_handler_t::replace));
  }
  return end_value(put(put(put(start_value(value.size() + 2), "\""), value), "\""));
}

JsonWriter& JsonWriter::integer(std::int64_t value) {
  return end_value(put_integer(start_value(kNumberRoomBytes), value));
}

JsonWriter& JsonWriter::exact_list(std::span<const double> values) {
  open('[');
  for (const double value : values) exact(value);
  return close(']');
}

JsonWriter& JsonWriter::with_decimals(double value, int decimals) {
  const double units = value * power_of_ten(decimals);
  if (!(std::abs(units) < power_of_ten(kMaxDigits))) return with_digits(value, kMaxDigits);
  return end_value(put_fixed(start_value(kNumberRoomBytes), units, decimals));
}

JsonWriter& JsonWriter::with_digits(double value, int significant_digits) {
  const double magnitude = std::abs(value);
  if (!(magnitude < power_of_ten(kMaxExponent))) return raw("null");
  if (magnitude < power_of_ten(-kMaxExponent)) return raw("0.0");
  const int exponent = exponent_of(magnitude);
  const int decimals = significant_digits - 1 - exponent;
  const double units = value * power_of_ten(decimals);
  char* out = start_value(kNumberRoomBytes);
  if (exponent >= -4 && decimals > 0) return end_value(put_fixed(out, units, decimals));
  out = put_fixed(out, units, significant_digits - 1);
  return end_value(put_integer(put(out, "e"), exponent));
}

}  // namespace tagd
