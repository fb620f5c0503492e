#include "detect/cpu/stages.h"

namespace tagd::cpu {
namespace {

/// With the format known, the loop vectorises.
template <PixelFormat kFormat>
void convert(const std::uint8_t* __restrict source, int width, int bit_depth,
             std::uint8_t* __restrict gray) {
  for (std::ptrdiff_t x = 0; x < width; ++x) {
    gray[x] = luma(source + x * bytes_per_pixel(kFormat), kFormat, bit_depth);
  }
}

}  // namespace

void convert_row(const FrameView& frame, int y, std::uint8_t* gray) {
  using enum PixelFormat;
  const auto* source = static_cast<const std::uint8_t*>(frame.data) + y * frame.stride_bytes;
  const auto converter = frame.format == kGray16 ? convert<kGray16>
                         : frame.format == kYuyv ? convert<kYuyv>
                         : frame.format == kUyvy ? convert<kUyvy>
                         : frame.format == kBgr  ? convert<kBgr>
                                                 : convert<kRgb>;
  converter(source, frame.width, frame.bit_depth, gray);
}

}  // namespace tagd::cpu
