#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tagd {

/// What the receiver of results sends back. docs/guides/udp.md describes each field.
struct UdpRequest {
  std::optional<double> heading_rad;
  std::optional<std::int64_t> time_ns;
  double age_ms = 0;
  std::optional<std::int64_t> ping;
  std::optional<std::array<double, 3>> odometry;  ///< x_m, y_m and yaw_rad.
};

/// Throws InputError.
UdpRequest parse_udp_request(std::string_view text);

}  // namespace tagd
