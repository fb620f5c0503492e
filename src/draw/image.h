#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tagd/frame.h"

namespace tagd {

/// Pixels by rows, without padding.
template <typename Pixel>
struct Image {
  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels;

  static Image filled(int width, int height, Pixel value) {
    return {width, height, std::vector<Pixel>(static_cast<std::size_t>(width) * height, value)};
  }

  [[nodiscard]] std::span<Pixel> row(int y) { return std::span(pixels).subspan(start(y), width); }
  [[nodiscard]] std::span<const Pixel> row(int y) const {
    return std::span(pixels).subspan(start(y), width);
  }

  bool operator==(const Image&) const = default;

 private:
  [[nodiscard]] std::size_t start(int y) const { return static_cast<std::size_t>(y) * width; }
};

using GrayImage = Image<std::uint8_t>;

/// Linear light: 0 is none, and 1 saturates the sensor at an exposure of 1.
using LightImage = Image<float>;

inline FrameView view_of(const GrayImage& image) {
  return {.data = image.pixels.data(), .width = image.width, .height = image.height};
}

}  // namespace tagd
