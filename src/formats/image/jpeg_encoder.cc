#include "formats/image/jpeg_encoder.h"

#include <algorithm>
#include <cstdio>  // jpeglib.h needs it, and does not include it.
#include <memory>
#include <type_traits>

#include <jpeglib.h>

#include "detect/core/gray_copy.h"

namespace tagd {
namespace {

constexpr int kJpegQuality = 70;

/// libjpeg's destination: a string that doubles whenever it is full.
struct JpegSink : jpeg_destination_mgr {
  static constexpr std::size_t kFirstBytes = 32 << 10;

  JpegSink() : jpeg_destination_mgr() {
    init_destination = [](j_compress_ptr jpeg) { grow(jpeg); };
    empty_output_buffer = grow;
    term_destination = [](j_compress_ptr jpeg) {
      auto& sink = *static_cast<JpegSink*>(jpeg->dest);
      sink.bytes.resize(sink.bytes.size() - sink.free_in_buffer);
    };
  }

  static boolean grow(j_compress_ptr jpeg) {
    auto& sink = *static_cast<JpegSink*>(jpeg->dest);
    const std::size_t used = sink.bytes.size();
    sink.bytes.resize(std::max(2 * used, kFirstBytes));
    sink.next_output_byte = reinterpret_cast<JOCTET*>(sink.bytes.data()) + used;
    sink.free_in_buffer = sink.bytes.size() - used;
    return TRUE;
  }

  std::string bytes;
};

void shrink_row(const GrayView& gray, int scale, int y, std::vector<std::uint16_t>& sums,
                std::vector<std::uint8_t>& row) {
  std::ranges::fill(sums, 0);
  for (int part = 0; part < scale; ++part) {
    std::transform(sums.begin(), sums.end(), gray.row(y * scale + part), sums.begin(), std::plus());
  }
  const auto average = [&](auto side) {
    const std::uint16_t* column = sums.data();
    for (std::uint8_t& pixel : row) {
      int sum = side * side / 2;
      for (int part = 0; part < side; ++part) sum += *column++;
      pixel = static_cast<std::uint8_t>(sum / (side * side));
    }
  };
  // The usual scales are constants, so that their loops are vectorised.
  if (scale == 1) return average(std::integral_constant<int, 1>());
  if (scale == 2) return average(std::integral_constant<int, 2>());
  average(scale);
}

}  // namespace

GrayView gray_of(const FrameView& frame, std::vector<std::uint8_t>& storage) {
  const std::ptrdiff_t step = bytes_per_pixel(frame.format);
  const auto stride = static_cast<std::ptrdiff_t>(frame.stride_bytes);
  const GrayView bytes = {static_cast<const std::uint8_t*>(frame.data),
                          stride > 0 ? stride : step * frame.width, frame.width, frame.height};
  if (is_gray8(frame)) return bytes;
  storage.resize(static_cast<std::size_t>(frame.width) * frame.height);
  copy_as_gray(frame, storage.data());
  return {storage.data(), frame.width, frame.width, frame.height};
}

std::string shrunk_jpeg(const GrayView& gray, int scale) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  errors.error_exit = [](j_common_ptr) { throw Error("cannot encode a JPEG"); };
  jpeg_create_compress(&jpeg);
  const std::unique_ptr<jpeg_compress_struct, void (*)(j_compress_ptr)> cleanup(
      &jpeg, jpeg_destroy_compress);
  JpegSink sink;
  jpeg.dest = &sink;
  jpeg.image_width = gray.width / scale;
  jpeg.image_height = gray.height / scale;
  jpeg.input_components = 1;
  jpeg.in_color_space = JCS_GRAYSCALE;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, kJpegQuality, TRUE);

  std::vector<std::uint16_t> sums(gray.width);
  std::vector<std::uint8_t> row(jpeg.image_width);
  jpeg_start_compress(&jpeg, TRUE);
  while (jpeg.next_scanline < jpeg.image_height) {
    shrink_row(gray, scale, static_cast<int>(jpeg.next_scanline), sums, row);
    JSAMPROW start = row.data();
    jpeg_write_scanlines(&jpeg, &start, 1);
  }
  jpeg_finish_compress(&jpeg);
  return std::move(sink.bytes);
}

}  // namespace tagd
