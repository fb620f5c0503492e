#pragma once

#include <cstdint>

#include "detect/core/host_device.h"

namespace tagd {

/// The way from black to white across a crack.
enum class Gradient : std::uint8_t { kRight, kLeft, kDown, kUp };

/// The side that a black and a white pixel share, named by the upper or left one of the two.
struct Crack {
  int x;
  int y;
  Gradient gradient;

  TAGD_HOST_DEVICE static Gradient gradient_of(bool between_rows, bool first_is_white) {
    return static_cast<Gradient>(2 * static_cast<int>(between_rows) +
                                 static_cast<int>(first_is_white));
  }

  [[nodiscard]] TAGD_HOST_DEVICE bool between_rows() const { return gradient >= Gradient::kDown; }
  [[nodiscard]] TAGD_HOST_DEVICE bool first_is_white() const {
    return (static_cast<int>(gradient) & 1) != 0;
  }

  /// The second pixel.
  [[nodiscard]] TAGD_HOST_DEVICE int next_x() const {
    return x + static_cast<int>(!between_rows());
  }
  [[nodiscard]] TAGD_HOST_DEVICE int next_y() const { return y + static_cast<int>(between_rows()); }

  bool operator==(const Crack&) const = default;
};

}  // namespace tagd
