#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace tagd {

enum class DoubtCause : std::uint8_t {
  kSwapped,
  kMount,
  kTagSize,
  kLayout,
  kLens,
  kHeading,
  kClock
};

inline constexpr std::array<std::string_view, 7> kDoubtCauses = {
    "swapped", "mount", "tag_size", "layout", "lens", "heading", "clock"};

inline std::string_view cause_name(DoubtCause cause) {
  return kDoubtCauses.at(static_cast<std::size_t>(cause));
}

/// Something in the set-up that the frames contradict.
struct Doubt {
  DoubtCause cause;
  std::string camera = {};   ///< Empty if it is about none.
  std::string message = {};  ///< One sentence, with the likely cure.

  [[nodiscard]] bool is_like(const Doubt& other) const {
    return cause == other.cause && camera == other.camera;
  }
};

}  // namespace tagd
