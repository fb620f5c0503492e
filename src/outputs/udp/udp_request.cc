#include "outputs/udp/udp_request.h"

#include "base/json_message.h"
#include "tagd/error.h"

namespace tagd {
namespace {

constexpr double kMaxAgeMs = 10'000;

template <typename Number>
std::optional<Number> number(const nlohmann::json& object, const char* key) {
  const nlohmann::json& value = member(object, key);
  if (value.is_null()) return std::nullopt;
  if (std::is_integral_v<Number> ? !value.is_number_integer() : !value.is_number()) {
    throw InputError(std::string(key) + " is not a number of the right kind");
  }
  return value.get<Number>();
}

std::optional<std::array<double, 3>> odometry(const nlohmann::json& pose) {
  if (pose.is_null()) return std::nullopt;
  const auto part = [&](const char* key) {
    if (const auto value = number<double>(pose, key)) return *value;
    throw InputError(std::string("the odometry has no ") + key);
  };
  return std::array{part("x_m"), part("y_m"), part("yaw_rad")};
}

}  // namespace

UdpRequest parse_udp_request(std::string_view text) {
  const nlohmann::json json = parse_json_message(text);
  const UdpRequest request = {.heading_rad = number<double>(json, "heading_rad"),
                              .time_ns = number<std::int64_t>(json, "time_ns"),
                              .age_ms = number<double>(json, "age_ms").value_or(0),
                              .ping = number<std::int64_t>(json, "ping"),
                              .odometry = odometry(member(json, "odometry"))};
  if (!request.heading_rad && !request.ping && !request.odometry)
    throw InputError("it has no heading_rad, no odometry and no ping");
  if (request.age_ms < 0 || request.age_ms > kMaxAgeMs) throw InputError("age_ms is out of range");
  return request;
}

}  // namespace tagd
