#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "tagd/error.h"

// The little-endian fields that MCAP and ROS 2's CDR are made of.

namespace tagd {

static_assert(std::endian::native == std::endian::little);

inline std::span<const std::uint8_t> as_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view as_text(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

template <typename Type>
concept Arithmetic = std::is_arithmetic_v<Type>;

class ByteWriter {
 public:
  template <Arithmetic Number>
  ByteWriter& number(std::type_identity_t<Number> value) {
    return raw({reinterpret_cast<const char*>(&value), sizeof value});
  }

  /// Its length, and then the bytes.
  template <std::integral Length = std::uint32_t>
  ByteWriter& sized(std::string_view bytes) {
    return number<Length>(static_cast<Length>(bytes.size())).raw(bytes);
  }

  ByteWriter& raw(std::string_view bytes) {
    bytes_ += bytes;
    return *this;
  }

  /// Counted from the byte at `start`.
  ByteWriter& align(std::size_t multiple, std::size_t start = 0) {
    bytes_.resize(start + (bytes_.size() - start + multiple - 1) / multiple * multiple);
    return *this;
  }

  [[nodiscard]] std::string_view view() const { return bytes_; }
  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

/// Never allocates, and throws InputError rather than read past the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : bytes_(bytes) {}

  template <Arithmetic Number>
  Number number() {
    Number value;
    std::memcpy(&value, raw(sizeof value).data(), sizeof value);
    return value;
  }

  template <std::integral Length = std::uint32_t>
  std::string_view sized() {
    return raw(number<Length>());
  }

  std::string_view raw(std::uint64_t count_bytes) {
    if (count_bytes > rest().size()) throw InputError("a field runs past the end of its record");
    position_ += count_bytes;
    return bytes_.substr(position_ - count_bytes, count_bytes);
  }

  ByteReader& align(std::size_t multiple) {
    raw((multiple - position_ % multiple) % multiple);
    return *this;
  }

  [[nodiscard]] std::string_view rest() const { return bytes_.substr(position_); }

 private:
  std::string_view bytes_;
  std::size_t position_ = 0;
};

}  // namespace tagd
