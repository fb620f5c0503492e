#include "service/review/export/clock_text.h"

#include <cmath>

#include "base/document/document.h"
#include "base/text.h"

namespace tagd {

std::string clock_text(std::int64_t time_us) {
  const std::int64_t time_ms = std::abs(time_us) / 1000;
  const double seconds = static_cast<double>(time_ms % 60'000) / 1e3;
  std::string text = time_us < 0 ? "-" : "";
  text.append(std::to_string(time_ms / 60'000)).append(seconds < 10 ? ":0" : ":");
  return text + with_decimals(seconds, 3);
}

std::optional<std::int64_t> parse_clock_text(std::string_view text) {
  constexpr double kMaxSeconds = 1e10;
  if (text.find_first_not_of("0123456789:.") != std::string_view::npos) return std::nullopt;
  double seconds = 0;
  for (int count = 0; count < 3; ++count) {
    const std::size_t colon = text.find(':');
    const std::optional<double> part = parse_number(text.substr(0, colon));
    if (!part || (count > 0 && *part >= 60)) break;
    seconds = 60 * seconds + *part;
    if (seconds > kMaxSeconds) break;
    if (colon == std::string_view::npos) return std::llround(1e6 * seconds);
    text.remove_prefix(colon + 1);
  }
  return std::nullopt;
}

}  // namespace tagd
