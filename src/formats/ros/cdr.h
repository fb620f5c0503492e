#pragma once

#include <chrono>
#include <span>

#include "base/bytes.h"
#include "tagd/pose.h"

// ROS 2's messages in little-endian CDR, where each field is aligned to its own size.

namespace tagd {

inline constexpr std::string_view kLittleEndianCdr = {"\0\1\0\0", 4};

/// A std_msgs Header.
struct RosHeader {
  std::chrono::nanoseconds stamp;
  std::string_view frame;
};

class CdrWriter {
 public:
  CdrWriter() { bytes_.raw(kLittleEndianCdr); }

  template <typename Number>
  CdrWriter& number(std::type_identity_t<Number> value) {
    bytes_.align(sizeof value, kLittleEndianCdr.size()).number<Number>(value);
    return *this;
  }

  /// An array of fixed length.
  CdrWriter& numbers(std::span<const double> values) {
    for (const double value : values) number<double>(value);
    return *this;
  }

  CdrWriter& bytes(std::string_view data) {
    number<std::uint32_t>(data.size()).bytes_.raw(data);
    return *this;
  }

  CdrWriter& text(std::string_view utf8) { return bytes(std::string(utf8) + '\0'); }

  CdrWriter& header(const RosHeader& value) {
    const auto seconds = std::chrono::floor<std::chrono::seconds>(value.stamp);
    number<std::int32_t>(static_cast<std::int32_t>(seconds.count()));
    return number<std::uint32_t>((value.stamp - seconds).count()).text(value.frame);
  }

  /// A geometry_msgs Pose or Transform.
  CdrWriter& pose(const Pose& value) {
    const auto [w, x, y, z] = value.rotation;
    return numbers(value.translation_m).numbers(std::array{x, y, z, w});
  }

  std::string take() { return bytes_.take(); }

 private:
  ByteWriter bytes_;
};

/// What it gives points into the message. Every member throws InputError.
class CdrReader {
 public:
  explicit CdrReader(std::string_view message)
      : bytes_(message.substr(std::min(message.size(), kLittleEndianCdr.size()))) {
    if (!message.starts_with(kLittleEndianCdr.substr(0, 2)))
      throw InputError("its messages are not in little-endian CDR");
  }

  template <typename Number>
  Number number() {
    return bytes_.align(sizeof(Number)).number<Number>();
  }

  template <std::size_t kCount>
  std::array<double, kCount> numbers() {
    std::array<double, kCount> values = {};
    for (double& value : values) value = number<double>();
    return values;
  }

  std::string_view raw(std::uint64_t count_bytes) { return bytes_.raw(count_bytes); }
  std::string_view bytes() { return raw(number<std::uint32_t>()); }

  /// But for the padding to a whole word.
  [[nodiscard]] bool is_at_end() const { return bytes_.rest().size() < 4; }

  std::string_view text() {
    const std::string_view data = bytes();
    return data.substr(0, data.find('\0'));
  }

  RosHeader header() {
    const std::chrono::seconds seconds(number<std::int32_t>());
    const std::chrono::nanoseconds rest(number<std::uint32_t>());
    return {seconds + rest, text()};
  }

  Pose pose() {
    const std::array place = numbers<3>();
    const auto [x, y, z, w] = numbers<4>();
    return {place, {w, x, y, z}};
  }

 private:
  ByteReader bytes_;
};

}  // namespace tagd
