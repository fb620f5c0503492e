#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "tagd/error.h"

struct CUevent_st;  // A cudaEvent_t points to one.

namespace tagd {

inline constexpr int kMinFrameSidePx = 8;
inline constexpr int kMaxFrameSidePx = 8192;

enum class PixelFormat : std::uint8_t {
  kGray8,
  kGray16,  ///< Little-endian words; see FrameView::bit_depth.
  kYuyv,
  kUyvy,
  kNv12,  ///< Only the luma plane is read, so the chroma plane may lie anywhere.
  kBgr,
  kRgb,
  kBgra,  ///< The fourth byte is not read.
  kRgba,
  kPacked10,  ///< MIPI's RAW10: the top 8 bits of four pixels, and then a byte of their low bits.
  kPacked12,  ///< MIPI's RAW12: the same for two pixels.
};

/// The colour filters on a raw sensor's first 2 x 2 pixels.
enum class Bayer : std::uint8_t { kNone, kRggb, kBggr, kGbrg, kGrbg };

/// Bytes from one pixel to the next in the plane that tagd reads. For a packed format it is 1, and
/// leaves the bytes of low bits out.
constexpr int bytes_per_pixel(PixelFormat format) {
  using enum PixelFormat;
  if (format == kGray16 || format == kYuyv || format == kUyvy) return 2;
  if (format == kBgr || format == kRgb) return 3;
  return format == kBgra || format == kRgba ? 4 : 1;
}

/// Without padding.
constexpr std::size_t bytes_per_row(PixelFormat format, std::size_t width) {
  if (format == PixelFormat::kPacked10) return (width + 3) / 4 * 5;
  if (format == PixelFormat::kPacked12) return (width + 1) / 2 * 3;
  return width * bytes_per_pixel(format);
}

/// Pixels that somebody else owns, at any alignment.
struct FrameView {
  /// Host memory or, for the CUDA back end, device memory.
  const void* data = nullptr;
  int width = 0;
  int height = 0;
  std::size_t stride_bytes = 0;  ///< From one row to the next; 0 means no padding.
  PixelFormat format = PixelFormat::kGray8;
  int bit_depth = 16;  ///< For kGray16: how many low bits of a word are in use, 8 to 16.
  /// For device or pinned memory: the pixels are complete once this event has fired. Without one,
  /// they must be complete already. Record it before the frame is submitted; after that it may be
  /// recorded again or destroyed. The CPU back end refuses a frame that has one.
  CUevent_st* ready = nullptr;
  /// For a colour sensor's raw pixels, in a grey or packed format. Every pattern gives the same
  /// grey.
  Bayer bayer = Bayer::kNone;
};

/// Throws InputError unless both sides are from kMinFrameSidePx to kMaxFrameSidePx. Call it on the
/// size that a file claims, before taking memory for the pixels.
inline void check_frame_size(std::int64_t width, std::int64_t height) {
  const auto fits = [](std::int64_t px) { return px >= kMinFrameSidePx && px <= kMaxFrameSidePx; };
  if (fits(width) && fits(height)) return;
  throw InputError("the frame is " + std::to_string(width) + " x " + std::to_string(height) +
                   " pixels, but each side must be from " + std::to_string(kMinFrameSidePx) +
                   " to " + std::to_string(kMaxFrameSidePx));
}

/// Host memory for pixels, from Detector::allocate_frame. It may outlive the detector.
using FrameMemory = std::shared_ptr<std::uint8_t[]>;

}  // namespace tagd
