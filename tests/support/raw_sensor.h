#pragma once

#include <array>
#include <string>

#include "draw/image.h"
#include "tagd/frame.h"

namespace tagd {

/// How a sensor sends a grey scene.
struct RawSensor {
  PixelFormat format = PixelFormat::kGray8;
  int bits = 8;
  Bayer bayer = Bayer::kNone;
  bool is_top_aligned = false;  ///< As on an Orin, which also repeats the top bits below.

  /// Without white balance, red and blue come out much darker than green.
  [[nodiscard]] double response_at(int x, int y) const {
    constexpr std::array kFilters = {"WWWW", "RGGB", "BGGR", "GBRG", "GRBG"};
    const char filter = kFilters.at(static_cast<std::size_t>(bayer))[y % 2 * 2 + x % 2];
    return filter == 'R' ? 0.55 : filter == 'B' ? 0.65 : 1;
  }

  [[nodiscard]] std::string row_of(const GrayImage& scene, int y) const {
    std::string row(bytes_per_row(format, scene.width), '\0');
    const int group = format == PixelFormat::kPacked10 ? 4 : 2;
    for (int x = 0; x < scene.width; ++x) {
      const int sample =
          static_cast<int>((scene.row(y)[x] + 0.5) * response_at(x, y) * (1 << (bits - 8)));
      const int word = is_top_aligned ? sample << (16 - bits) | sample >> (2 * bits - 16) : sample;
      const std::size_t at = x;
      if (format == PixelFormat::kGray8) {
        row[at] = static_cast<char>(sample);
      } else if (format == PixelFormat::kGray16) {
        row.replace(2 * at, 2, {static_cast<char>(word), static_cast<char>(word >> 8)});
      } else {
        row[at + at / group] = static_cast<char>(sample >> (bits - 8));
        char& low_bits = row[at / group * (group + 1) + group];
        low_bits =
            static_cast<char>(low_bits | sample % (1 << (bits - 8)) << x % group * (bits - 8));
      }
    }
    return row;
  }

  [[nodiscard]] std::string frame_of(const GrayImage& scene, std::size_t stride_bytes = 0) const {
    std::string bytes;
    for (int y = 0; y < scene.height; ++y) {
      bytes += row_of(scene, y);
      if (stride_bytes > 0) bytes.resize((y + 1) * stride_bytes, '\x55');
    }
    return bytes;
  }

  [[nodiscard]] FrameView view_of(const std::string& bytes, int width, int height) const {
    return {bytes.data(), width, height, 0, format, is_top_aligned ? 16 : bits, nullptr, bayer};
  }
};

}  // namespace tagd
