#include "detect/frame_check.h"

#include <string>

#include "tagd/error.h"

namespace tagd {

FrameView checked_frame(FrameView frame) {
  constexpr std::size_t kMaxStrideBytes = std::size_t{1} << 24;
  check_frame_size(frame.width, frame.height);
  if (frame.data == nullptr) throw InputError("the frame's data pointer is null");
  if (frame.format > PixelFormat::kPacked12)
    throw InputError("the frame's pixel format is unknown");
  if (frame.format == PixelFormat::kGray16 && (frame.bit_depth < 8 || frame.bit_depth > 16)) {
    throw InputError("the frame's bit depth is " + std::to_string(frame.bit_depth) +
                     ", but must be from 8 to 16");
  }
  const std::size_t row_bytes = bytes_per_row(frame.format, frame.width);
  if (frame.stride_bytes == 0) frame.stride_bytes = row_bytes;
  if (frame.stride_bytes < row_bytes || frame.stride_bytes > kMaxStrideBytes) {
    throw InputError("the frame's stride is " + std::to_string(frame.stride_bytes) +
                     " bytes, but must be from a row's " + std::to_string(row_bytes) + " to " +
                     std::to_string(kMaxStrideBytes));
  }
  return frame;
}

}  // namespace tagd
