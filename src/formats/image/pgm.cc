#include <algorithm>
#include <string>
#include <string_view>

#include "formats/image/image_readers.h"
#include "formats/raw_pixels.h"
#include "tagd/error.h"

namespace tagd {
namespace {

constexpr int kMaxHeaderBytes = 65536;
constexpr int kMaxDigits = 18;  // Fits in 63 bits.

bool is_space(char c) { return std::string_view(" \t\r\n\v\f").find(c) != std::string_view::npos; }

/// A comment reads as the line end that closes it.
char read_header_char(InputFile& file) {
  bool in_comment = false;
  while (file.position() < kMaxHeaderBytes) {
    const char c = file.read_char();
    in_comment = c == '#' || (in_comment && c != '\n' && c != '\r');
    if (!in_comment) return c;
  }
  throw InputError("the PGM header is longer than " + std::to_string(kMaxHeaderBytes) + " bytes");
}

/// Also takes the one white space after the number.
std::int64_t read_number(InputFile& file, const std::string& meaning) {
  char c = read_header_char(file);
  while (is_space(c)) c = read_header_char(file);
  std::int64_t number = 0;
  for (int digits = 0; !is_space(c); ++digits, c = read_header_char(file)) {
    if (c < '0' || c > '9' || digits == kMaxDigits) {
      throw InputError("the PGM header has no valid " + meaning);
    }
    number = number * 10 + (c - '0');
  }
  return number;
}

void stretch_to_255(Pixels& pixels, std::int64_t white) {
  for (std::uint8_t& pixel : pixels.bytes()) {
    pixel = static_cast<std::uint8_t>(std::min<std::int64_t>(pixel, white) * 255 / white);
  }
}

}  // namespace

Pixels read_pgm(InputFile& file, PixelPool& pool) {
  file.skip(2);  // P5
  const std::int64_t width = read_number(file, "width");
  const std::int64_t height = read_number(file, "height");
  const std::int64_t white = read_number(file, "maximum value");
  if (white < 1 || white > 65535) {
    throw InputError("the PGM's maximum value is " + std::to_string(white) + ", not 1 to 65535");
  }

  const PixelFormat format = white > 255 ? PixelFormat::kGray16 : PixelFormat::kGray8;
  check_frame_size(width, height);
  file.require(width * height * bytes_per_pixel(format));
  Pixels pixels = pool.take(width, height, format);
  file.read(pixels.bytes());
  if (white < 255) stretch_to_255(pixels, white);
  if (white > 255) {
    swap_word_bytes(pixels);
    fit_bit_depth(pixels);
  }
  return pixels;
}

}  // namespace tagd
