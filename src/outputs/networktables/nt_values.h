#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tagd/error.h"

// The binary messages of NetworkTables 4: MessagePack arrays of an id, a time, a type and a value.

namespace tagd {

/// The id of a question for the server's time, and of its answer.
inline constexpr std::int64_t kNtClockId = -1;

inline constexpr std::size_t kMaxNtListItems = 4096;

struct NtText {
  std::string_view utf8;
};

struct NtBytes {
  std::string_view bytes;
};

using NtValue = std::variant<bool, double, std::int64_t, NtText, NtBytes, std::span<const double>,
                             std::span<const std::int64_t>, std::span<const NtText>>;

void append_nt_value(std::string& message, std::int64_t id, std::int64_t time_us,
                     const NtValue& value);

/// A value from the server. Types that tagd has no use for, such as lists of text, are monostate.
struct NtUpdate {
  std::int64_t id = 0;
  std::int64_t time_us = 0;
  std::variant<std::monostate, bool, double, std::int64_t, NtBytes, std::vector<std::int64_t>,
               std::vector<double>, NtText>
      value;

  /// For a subscriber, which gets no other value of that kind.
  [[nodiscard]] bool has_ended() const { return std::holds_alternative<std::monostate>(value); }

  /// Throws InputError.
  template <typename Type>
  [[nodiscard]] const Type& as() const {
    if (const Type* held = std::get_if<Type>(&value)) return *held;
    throw InputError("an input has the wrong type");
  }
};

/// Takes one from the front of a message, into which its bytes go on pointing. Throws InputError
/// for anything but MessagePack of that shape, so nothing nests deeper than a list of scalars.
NtUpdate take_nt_update(std::string_view& message);

}  // namespace tagd
