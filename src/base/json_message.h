#pragma once

#include <nlohmann/json.hpp>

#include <string_view>

// The JSON that peers send. Whoever receives it bounds its size.

namespace tagd {

inline constexpr int kMaxJsonMessageDepth = 16;

/// Throws InputError.
nlohmann::json parse_json_message(std::string_view text);

/// Null if it is missing, or `object` is not one.
const nlohmann::json& member(const nlohmann::json& object, const char* key);

}  // namespace tagd
