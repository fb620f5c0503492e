#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tagd {

/// Minutes and seconds, such as "1:12.345".
std::string clock_text(std::int64_t time_us);

/// Reads that, or seconds alone, or hours before the minutes. Nothing for other text.
std::optional<std::int64_t> parse_clock_text(std::string_view text);

}  // namespace tagd
