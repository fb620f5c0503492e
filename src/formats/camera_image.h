#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "tagd/frame.h"

namespace tagd {

enum class Compression : std::uint8_t { kNone, kJpeg, kPng };

/// A picture as a camera or a recording gives it, in bytes that somebody else owns. Nothing has
/// checked that they agree with the size.
struct CameraImage {
  std::span<const std::uint8_t> bytes;
  Compression compression = Compression::kNone;
  std::int64_t width = 0;  ///< For a compressed picture, 0 takes any size.
  std::int64_t height = 0;
  std::size_t stride_bytes = 0;
  PixelFormat format = PixelFormat::kGray8;
  int bit_depth = 16;  ///< As in FrameView, or 0 if it is unknown.
  bool is_big_endian = false;
  Bayer bayer = Bayer::kNone;
};

}  // namespace tagd
