#include "formats/raw_pixels.h"

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

namespace tagd {

Pixels copy_rows(const CameraImage& image, PixelPool& pool) {
  check_frame_size(image.width, image.height);
  const std::size_t row_bytes = bytes_per_row(image.format, image.width);
  if (image.stride_bytes < row_bytes || image.stride_bytes > image.bytes.size() ||
      image.stride_bytes * (image.height - 1) + row_bytes > image.bytes.size()) {
    throw InputError(std::to_string(image.bytes.size()) + " bytes with a stride of " +
                     std::to_string(image.stride_bytes) + " do not make a frame of " +
                     std::to_string(image.width) + " x " + std::to_string(image.height));
  }
  const bool is_luma_plane = image.format == PixelFormat::kNv12;
  Pixels pixels =
      pool.take(image.width, image.height, is_luma_plane ? PixelFormat::kGray8 : image.format);
  for (std::int64_t y = 0; y < image.height; ++y) {
    std::copy_n(&image.bytes[y * image.stride_bytes], row_bytes, &pixels.bytes()[y * row_bytes]);
  }
  pixels.view.bayer = image.bayer;
  if (image.format == PixelFormat::kGray16) {
    if (image.is_big_endian) swap_word_bytes(pixels);
    pixels.view.bit_depth = image.bit_depth;
    if (image.bit_depth == 0) fit_bit_depth(pixels);
  }
  return pixels;
}

bool needs_no_copy(const CameraImage& layout) {
  return layout.compression == Compression::kNone && layout.bit_depth != 0 &&
         !layout.is_big_endian && layout.stride_bytes == bytes_per_row(layout.format, layout.width);
}

Pixels adopt_rows(const CameraImage& layout, FrameMemory memory) {
  check_frame_size(layout.width, layout.height);
  const FrameView view = {
      .data = memory.get(),
      .width = static_cast<int>(layout.width),
      .height = static_cast<int>(layout.height),
      .stride_bytes = layout.stride_bytes,
      .format = layout.format == PixelFormat::kNv12 ? PixelFormat::kGray8 : layout.format,
      .bit_depth = layout.bit_depth,
      .bayer = layout.bayer};
  return {std::move(memory), view};
}

void swap_word_bytes(Pixels& pixels) {
  const std::span<std::uint8_t> bytes = pixels.bytes();
  for (std::size_t i = 0; i < bytes.size(); i += 2) std::swap(bytes[i], bytes[i + 1]);
}

void fit_bit_depth(Pixels& pixels) {
  const std::span<const std::uint8_t> bytes = pixels.bytes();
  unsigned high_bits = 0;
  for (std::size_t i = 1; i < bytes.size(); i += 2) high_bits |= bytes[i];
  pixels.view.bit_depth = 8 + static_cast<int>(std::bit_width(high_bits));
}

}  // namespace tagd
