#include "formats/image/png_encoder.h"

#include <png.h>

#include "tagd/error.h"

namespace tagd {
namespace {

std::string encode(int width, int height, png_uint_32 format, const void* pixels,
                   std::ptrdiff_t stride_bytes) {
  png_image image = {};
  image.version = PNG_IMAGE_VERSION;
  image.width = width;
  image.height = height;
  image.format = format;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels,
                                static_cast<png_int_32>(stride_bytes), nullptr) == 0) {
    throw Error(std::string("cannot make a PNG: ") + image.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace

std::string encode_png(const GrayView& gray) {
  return encode(gray.width, gray.height, PNG_FORMAT_GRAY, gray.pixels, gray.stride_bytes);
}

std::string encode_rgb_png(int width, int height, const void* rgb) {
  return encode(width, height, PNG_FORMAT_RGB, rgb, 0);
}

}  // namespace tagd
