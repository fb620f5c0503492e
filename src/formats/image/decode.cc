#include "formats/image/decode.h"

#include <algorithm>
#include <string>

#include "formats/image/gray16.h"
#include "formats/image/image_readers.h"

namespace tagd {
namespace {

Pixels copy_rows(const CameraImage& image, PixelPool& pool) {
  check_frame_size(image.width, image.height);
  const std::size_t row_bytes = image.width * bytes_per_pixel(image.format);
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
  if (image.format == PixelFormat::kGray16) {
    if (image.is_big_endian) swap_word_bytes(pixels);
    pixels.view.bit_depth = image.bit_depth;
    if (image.bit_depth == 0) fit_bit_depth(pixels);
  }
  return pixels;
}

}  // namespace

Pixels decode(const CameraImage& image, PixelPool& pool) {
  if (image.compression == Compression::kNone) return copy_rows(image, pool);
  if (image.compression == Compression::kPng) return decode_png(image.bytes, pool);

  Pixels pixels = decode_jpeg(image.bytes, pool);
  if (image.width != 0 &&
      (pixels.view.width != image.width || pixels.view.height != image.height)) {
    throw InputError("the JPEG does not have the size of the camera's mode");
  }
  return pixels;
}

}  // namespace tagd
