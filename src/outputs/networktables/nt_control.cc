#include "outputs/networktables/nt_control.h"

#include <nlohmann/json.hpp>

#include "tagd/error.h"

namespace tagd {
namespace {

using Json = nlohmann::json;

constexpr double kMaxAgeMs = 10'000;

/// The parser's callback could do this, but takes quadratic time over a list of objects.
void check_depth(std::string_view text) {
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') is_in_string = !is_in_string;
    if (is_in_string) continue;
    depth += int{c == '[' || c == '{'} - int{c == ']' || c == '}'};
    if (depth > kMaxPeerJsonDepth) throw InputError("the message is nested too deeply");
  }
}

Json parse(std::string_view text) {
  check_depth(text);
  Json json = Json::parse(text, nullptr, false);
  if (json.is_discarded()) throw InputError("the message is not JSON");
  return json;
}

/// Null if it is missing, or `object` is not one.
const Json& member(const Json& object, const char* key) {
  static const Json kNull;
  const auto found = object.find(key);
  return found == object.end() ? kNull : *found;
}

template <typename Number>
std::optional<Number> number(const Json& object, const char* key) {
  const Json& value = member(object, key);
  if (value.is_null()) return std::nullopt;
  if (std::is_integral_v<Number> ? !value.is_number_integer() : !value.is_number()) {
    throw InputError(std::string(key) + " is not a number of the right kind");
  }
  return value.get<Number>();
}

}  // namespace

NtControl parse_nt_control(std::string_view text) {
  const Json entries = parse(text);
  if (!entries.is_array()) throw InputError("the message is not a list");
  NtControl control;
  for (const Json& entry : entries) {
    const Json& method = member(entry, "method");
    if (method.is_string() && method != "announce" && method != "unannounce") continue;
    const Json& name = member(member(entry, "params"), "name");
    const Json& id = member(member(entry, "params"), "id");
    if (method.is_string() && name.is_string() && id.is_number_integer()) {
      control.announcements.push_back(
          {name.get<std::string>(), id.get<std::int64_t>(), method == "announce"});
    } else {
      ++control.malformed_entries;
    }
  }
  return control;
}

UdpRequest parse_udp_request(std::string_view text) {
  const Json json = parse(text);
  const UdpRequest request = {.heading_rad = number<double>(json, "heading_rad"),
                              .time_ns = number<std::int64_t>(json, "time_ns"),
                              .age_ms = number<double>(json, "age_ms").value_or(0),
                              .ping = number<std::int64_t>(json, "ping")};
  if (!request.heading_rad && !request.ping) throw InputError("it has no heading_rad and no ping");
  if (request.age_ms < 0 || request.age_ms > kMaxAgeMs) throw InputError("age_ms is out of range");
  return request;
}

}  // namespace tagd
