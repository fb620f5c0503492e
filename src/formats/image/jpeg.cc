#include <array>
#include <cstdio>  // jpeglib.h needs it, and does not include it.
#include <memory>
#include <string>
#include <utility>

#include <jpeglib.h>

#include <jerror.h>

#include "detect/jpeg/packer.h"
#include "formats/image/image_readers.h"
#include "tagd/error.h"

namespace tagd {
namespace {

/// Cameras and editors write about ten scans. Each one is a pass over the whole image.
constexpr int kMaxScans = 500;

/// libjpeg's handlers must not return. An exception unwinds its frames as longjmp would.
[[noreturn]] void throw_error(j_common_ptr jpeg) {
  std::array<char, JMSG_LENGTH_MAX> cause{};
  jpeg->err->format_message(jpeg, cause.data());
  throw InputError(std::string("cannot decode the JPEG: ") + cause.data());
}

/// libjpeg only warns when it makes pixels up. Its other warnings are about quirks of real cameras.
void refuse_lost_pixels(j_common_ptr jpeg, int /*level*/) {
  switch (jpeg->err->msg_code) {
    case JWRN_HIT_MARKER:
    case JWRN_HUFF_BAD_CODE:
    case JWRN_MUST_RESYNC:
      throw_error(jpeg);
    default:
      return;
  }
}

/// A progressive file that is cut between two scans lacks nothing but its end marker.
void refuse_missing_end(j_common_ptr jpeg, int level) {
  if (jpeg->err->msg_code == JWRN_JPEG_EOF) throw InputError(kTruncated);
  refuse_lost_pixels(jpeg, level);
}

void limit_scans(j_common_ptr jpeg) {
  if (reinterpret_cast<j_decompress_ptr>(jpeg)->input_scan_number > kMaxScans) {
    throw InputError("the JPEG has more than " + std::to_string(kMaxScans) + " scans");
  }
}

Pixels decompress(const auto& attach_source, void (*on_warning)(j_common_ptr, int),
                  PixelPool& pool) {
  jpeg_error_mgr errors{};
  jpeg_progress_mgr progress{};
  jpeg_decompress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  errors.error_exit = throw_error;
  errors.emit_message = on_warning;
  progress.progress_monitor = limit_scans;
  jpeg_create_decompress(&jpeg);
  const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> cleanup(
      &jpeg, jpeg_destroy_decompress);
  jpeg.progress = &progress;

  attach_source(&jpeg);
  jpeg_read_header(&jpeg, TRUE);
  if (jpeg.out_color_space == JCS_CMYK) throw InputError("tagd does not read CMYK JPEGs");
  Pixels pixels = pool.take(jpeg.image_width, jpeg.image_height);

  jpeg.out_color_space = JCS_GRAYSCALE;
  jpeg_start_decompress(&jpeg);
  while (jpeg.output_scanline < jpeg.output_height) {
    JSAMPROW row = &pixels.bytes()[jpeg.output_scanline * pixels.view.stride_bytes];
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_decompress(&jpeg);
  return pixels;
}

}  // namespace

Pixels read_jpeg(InputFile& file, PixelPool& pool) {
  return decompress([&](j_decompress_ptr jpeg) { jpeg_stdio_src(jpeg, file.stream()); },
                    refuse_missing_end, pool);
}

std::optional<std::string> read_jpeg_bytes(InputFile& file) {
  if (std::cmp_greater(file.size_bytes(), jpeg::kMaxBytes)) return std::nullopt;
  std::string bytes = file.peek(0, file.size_bytes());
  if (bytes.find("\xff\xd9", bytes.rfind("\xff\xda")) == std::string::npos) {
    PixelPool heap;
    read_jpeg(file, heap);  // It throws, unless that was no scan but a maker's trailer.
  }
  return bytes;
}

Pixels decode_jpeg(std::span<const std::uint8_t> bytes, PixelPool& pool) {
  return decompress([&](j_decompress_ptr jpeg) { jpeg_mem_src(jpeg, bytes.data(), bytes.size()); },
                    refuse_lost_pixels, pool);
}

}  // namespace tagd
