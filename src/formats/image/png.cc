#include <png.h>

#include <algorithm>
#include <new>
#include <string>
#include <vector>

#include "formats/image/image_readers.h"
#include "formats/raw_pixels.h"
#include "tagd/error.h"

// OpenCV reads PNG too, but lets libpng print its errors and keeps their cause from the caller.

namespace tagd {
namespace {

/// libpng's handler must not return. An exception unwinds its frames as longjmp would.
[[noreturn]] void throw_error(png_structp /*png*/, const char* cause) {
  throw InputError(std::string("cannot decode the PNG: ") + cause);
}

void ignore_warning(png_structp /*png*/, const char* /*text*/) {}

void read_from_file(png_structp png, png_bytep bytes, std::size_t count) {
  static_cast<InputFile*>(png_get_io_ptr(png))->read({bytes, count});
}

void read_from_memory(png_structp png, png_bytep bytes, std::size_t count) {
  auto& rest = *static_cast<std::span<const std::uint8_t>*>(png_get_io_ptr(png));
  if (count > rest.size()) throw InputError("the PNG is truncated");
  std::copy_n(rest.begin(), count, bytes);
  rest = rest.subspan(count);
}

struct Decoder {
  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { png_destroy_read_struct(&png, &info, nullptr); }

  png_structp png =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_error, ignore_warning);
  png_infop info = png_create_info_struct(png);
};

/// Asks for one channel of 8 or 16 bits, whatever the file holds.
void convert_to_gray(png_structp png, bool is_deep) {
  const png_uint_16 full = is_deep ? 0xffff : 0xff;
  const png_color_16 white = {.index = 0, .red = full, .green = full, .blue = full, .gray = full};
  png_set_expand(png);
  png_set_rgb_to_gray(png, PNG_ERROR_ACTION_NONE, 0.299, 0.587);  // JPEG's luma.
  png_set_background(png, &white, PNG_BACKGROUND_GAMMA_SCREEN, 0, 1);
  png_set_swap(png);
  png_set_interlace_handling(png);
}

Pixels decompress(void* source, png_rw_ptr read, PixelPool& pool) {
  const Decoder decoder;
  if (decoder.info == nullptr) throw std::bad_alloc();
  png_structp png = decoder.png;
  png_infop info = decoder.info;
  png_set_read_fn(png, source, read);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // The pool's refusal is clearer.
  // Skips every chunk but those with pixels, palette and transparency.
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  png_read_info(png, info);

  const bool is_deep = png_get_bit_depth(png, info) == 16;
  Pixels pixels = pool.take(png_get_image_width(png, info), png_get_image_height(png, info),
                            is_deep ? PixelFormat::kGray16 : PixelFormat::kGray8);
  convert_to_gray(png, is_deep);
  png_read_update_info(png, info);
  if (png_get_rowbytes(png, info) != pixels.view.stride_bytes) {
    throw InputError("cannot convert the PNG to grey");
  }

  std::vector<png_bytep> rows(pixels.view.height);
  for (std::size_t y = 0; y < rows.size(); ++y) {
    rows[y] = &pixels.bytes()[y * pixels.view.stride_bytes];
  }
  png_read_image(png, rows.data());
  png_read_end(png, nullptr);
  if (is_deep) fit_bit_depth(pixels);
  return pixels;
}

}  // namespace

Pixels read_png(InputFile& file, PixelPool& pool) {
  return decompress(&file, read_from_file, pool);
}

Pixels decode_png(std::span<const std::uint8_t> bytes, PixelPool& pool) {
  return decompress(&bytes, read_from_memory, pool);
}

}  // namespace tagd
