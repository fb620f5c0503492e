#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace tagd {

/// The text as JSON shows it: with U+FFFD for each run of bytes that is not UTF-8.
std::string as_utf8(std::string_view text);

/// The shortest text that reads back as the same finite number.
std::string exact_text(double number);

/// Writes compact JSON straight into a string. A result is on the camera's critical path, where
/// building a document first would cost more than the GPU's whole search.
class JsonWriter {
 public:
  explicit JsonWriter(std::size_t expected_bytes = 0) : json_(expected_bytes, '\0') {}

  /// A bracket or a brace. The caller keeps them balanced.
  JsonWriter& open(char bracket) {
    raw({&bracket, 1});
    needs_comma_ = false;
    return *this;
  }

  JsonWriter& close(char bracket) {
    needs_comma_ = false;
    return raw({&bracket, 1});
  }

  /// For a name that needs no escapes.
  JsonWriter& key(std::string_view name) {
    end_value(put(put(put(start_value(name.size() + 3), "\""), name), "\":"));
    needs_comma_ = false;
    return *this;
  }

  /// For a name that a user chose.
  JsonWriter& escaped_key(std::string_view name) {
    text(name).close(':').needs_comma_ = false;
    return *this;
  }

  /// Bytes that are not UTF-8 become U+FFFD.
  JsonWriter& text(std::string_view value);
  JsonWriter& text_or_null(std::string_view value) { return value.empty() ? null() : text(value); }
  JsonWriter& null() { return raw("null"); }
  JsonWriter& boolean(bool value) { return raw(value ? "true" : "false"); }
  JsonWriter& integer(std::int64_t value);

  /// From 2 to 15 of either. Both keep the point, for typed readers. A magnitude below 1e-99 is 0,
  /// and one that is not below 1e99 is null.
  JsonWriter& with_decimals(double value, int decimals);
  JsonWriter& with_digits(double value, int significant_digits);

  /// For a finite number that must read back bit for bit.
  JsonWriter& exact(double value) { return raw(exact_text(value)); }
  JsonWriter& exact_list(std::span<const double> values);

  /// A list of integers or of texts.
  template <typename Item>
  JsonWriter& list(const std::vector<Item>& items) {
    open('[');
    for (const Item& item : items) {
      if constexpr (std::is_integral_v<Item>) {
        integer(item);
      } else {
        text(item);
      }
    }
    return close(']');
  }

  /// A value that is JSON already.
  JsonWriter& raw(std::string_view json) { return end_value(put(start_value(json.size()), json)); }

  [[nodiscard]] std::size_t size_bytes() const { return size_; }
  std::string take() {
    json_.resize(size_);
    return std::move(json_);
  }

 private:
  static char* put(char* out, std::string_view text) {
    return std::copy(text.begin(), text.end(), out);
  }

  /// Where a value of up to this size goes, after any comma.
  char* start_value(std::size_t most_bytes) {
    if (json_.size() <= size_ + most_bytes) json_.resize(2 * (size_ + most_bytes + 1));
    json_[size_] = ',';
    return &json_[size_ + (needs_comma_ ? 1 : 0)];
  }

  JsonWriter& end_value(const char* end) {
    size_ = end - json_.data();
    needs_comma_ = true;
    return *this;
  }

  std::string json_;  ///< With room beyond `size_`.
  std::size_t size_ = 0;
  bool needs_comma_ = false;
};

}  // namespace tagd
