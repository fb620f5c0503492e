#include "formats/image/decode.h"

#include <algorithm>
#include <string>

#include "base/clock.h"
#include "formats/image/gray16.h"
#include "formats/image/image_readers.h"

namespace tagd {
namespace {

Frame copy_rows(const CameraImage& image, FramePool& pool) {
  check_frame_size(image.width, image.height);
  const std::size_t row_bytes = image.width * bytes_per_pixel(image.format);
  if (image.stride_bytes < row_bytes || image.stride_bytes > image.bytes.size() ||
      image.stride_bytes * (image.height - 1) + row_bytes > image.bytes.size()) {
    throw InputError(std::to_string(image.bytes.size()) + " bytes with a stride of " +
                     std::to_string(image.stride_bytes) + " do not make a frame of " +
                     std::to_string(image.width) + " x " + std::to_string(image.height));
  }
  const bool is_luma_plane = image.format == PixelFormat::kNv12;
  Frame frame =
      pool.take(image.width, image.height, is_luma_plane ? PixelFormat::kGray8 : image.format);
  for (std::int64_t y = 0; y < image.height; ++y) {
    std::copy_n(&image.bytes[y * image.stride_bytes], row_bytes, &frame.bytes()[y * row_bytes]);
  }
  if (image.format == PixelFormat::kGray16) {
    if (image.is_big_endian) swap_word_bytes(frame);
    frame.view.bit_depth = image.bit_depth;
    if (image.bit_depth == 0) fit_bit_depth(frame);
  }
  return frame;
}

}  // namespace

Frame decode(const CameraImage& image, FramePool& pool) {
  if (image.compression == Compression::kNone) return copy_rows(image, pool);
  if (image.compression == Compression::kPng) return decode_png(image.bytes, pool);

  // Copied first, since a driver's buffer may be uncached, and slow to read bit by bit.
  std::vector<std::uint8_t> jpeg(image.bytes.begin(), image.bytes.end());
  const std::chrono::nanoseconds start = monotonic_now();
  Frame frame = decode_jpeg(jpeg, pool);
  frame.decode_time = monotonic_now() - start;
  if (image.width != 0 && (frame.view.width != image.width || frame.view.height != image.height)) {
    throw InputError("the JPEG does not have the size of the camera's mode");
  }
  frame.jpeg = std::move(jpeg);
  return frame;
}

}  // namespace tagd
