#include "publish/json_text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace tagd {
namespace {

/// Numbers from 1e-99 to 1e99 are scaled to integers, which print several times as fast.
constexpr int kMaxExponent = 99;
constexpr int kMaxDigits = 15;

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
  constexpr double kDigitsPerBit = 0.30102999566398120;
  const int least = static_cast<int>(std::floor(std::ilogb(magnitude) * kDigitsPerBit));
  return magnitude >= power_of_ten(least + 1) ? least + 1 : least;
}

class Numeral {
 public:
  /// `units` of the last of its decimals. Zeros at the end are left out, but for one after the
  /// point.
  Numeral(double units, int decimals) {
    auto rest = static_cast<std::uint64_t>(std::abs(std::llround(units)));
    const bool is_negative = units < 0 && rest > 0;
    for (; decimals > 1 && rest % 10 == 0; --decimals) rest /= 10;
    for (; rest > 0 || decimals >= 0; rest /= 10) {
      if (decimals-- == 0) room_[--start_] = '.';
      room_[--start_] = static_cast<char>('0' + rest % 10);
    }
    if (is_negative) room_[--start_] = '-';
  }

  [[nodiscard]] std::string_view text() const { return {&room_[start_], room_.size() - start_}; }

 private:
  std::array<char, 32> room_;
  std::size_t start_ = room_.size();
};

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

JsonText& JsonText::integer(std::int64_t value) { return raw(std::to_string(value)); }

JsonText& JsonText::with_decimals(double value, int decimals) {
  const double units = value * power_of_ten(decimals);
  if (!(std::abs(units) < power_of_ten(kMaxDigits))) return with_digits(value, kMaxDigits);
  return raw(Numeral(units, decimals).text());
}

JsonText& JsonText::with_digits(double value, int significant_digits) {
  const double magnitude = std::abs(value);
  if (!(magnitude < power_of_ten(kMaxExponent))) return raw("null");
  if (magnitude < power_of_ten(-kMaxExponent)) return raw("0.0");
  const int exponent = exponent_of(magnitude);
  const int decimals = significant_digits - 1 - exponent;
  const double units = value * power_of_ten(decimals);
  if (exponent >= -4 && decimals > 0) return raw(Numeral(units, decimals).text());
  raw(Numeral(units, significant_digits - 1).text());
  (json_ += 'e') += std::to_string(exponent);
  return *this;
}

JsonText& JsonText::raw(std::string_view json) {
  if (needs_comma_) json_ += ',';
  json_ += json;
  needs_comma_ = true;
  return *this;
}

}  // namespace tagd
