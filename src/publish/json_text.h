#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tagd {

/// Writes compact JSON straight into a string. A result is on the camera's critical path, where
/// building a document first would cost more than the GPU's whole search.
class JsonText {
 public:
  /// A bracket or a brace. The caller keeps them balanced.
  JsonText& open(char bracket);
  JsonText& close(char bracket);

  /// For a name that needs no escapes.
  JsonText& key(std::string_view name);

  /// Bytes that are not UTF-8 become U+FFFD.
  JsonText& text(std::string_view value);
  JsonText& boolean(bool value);
  JsonText& integer(std::int64_t value);

  /// From 1 to 15 of either. Both keep the point, for typed readers. A magnitude below 1e-99 is 0,
  /// and one that is not below 1e99 is null.
  JsonText& with_decimals(double value, int decimals);
  JsonText& with_digits(double value, int significant_digits);

  /// A value that is JSON already.
  JsonText& raw(std::string_view json);

  std::string take() { return std::move(json_); }

 private:
  std::string json_;
  bool needs_comma_ = false;
};

}  // namespace tagd
