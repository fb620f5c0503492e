#include "tests/support/encoders.h"

#include <png.h>
#include <cstdio>  // jpeglib.h needs it, and does not include it.

#include <jpeglib.h>

#include <cstdlib>
#include <stdexcept>

namespace tagd {
namespace {

std::string pixel_bytes(const GrayImage& image) {
  return {image.pixels.begin(), image.pixels.end()};
}

}  // namespace

std::string encode_pgm(const GrayImage& image) {
  return "P5\n" + std::to_string(image.width) + ' ' + std::to_string(image.height) + "\n255\n" +
         pixel_bytes(image);
}

std::string encode_y4m(std::span<const GrayImage> frames, const std::string& rate) {
  const int width = frames.front().width;
  const int height = frames.front().height;
  const std::string chroma(std::size_t{2} * ((width + 1) / 2) * ((height + 1) / 2), '\x80');
  std::string bytes = "YUV4MPEG2 W" + std::to_string(width) + " H" + std::to_string(height) + " F" +
                      rate + " Ip A1:1 C420jpeg\n";
  for (const GrayImage& frame : frames) bytes += "FRAME\n" + pixel_bytes(frame) + chroma;
  return bytes;
}

std::string encode_jpeg(const GrayImage& image, const JpegRecipe& recipe) {
  const bool is_gray = recipe.kind == JpegKind::kGray;
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* buffer = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &buffer, &size);
  jpeg.image_width = image.width;
  jpeg.image_height = image.height;
  jpeg.input_components = is_gray ? 1 : 3;
  jpeg.in_color_space = is_gray ? JCS_GRAYSCALE : JCS_YCbCr;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, recipe.quality, TRUE);
  jpeg.comp_info[0].h_samp_factor = is_gray ? 1 : recipe.luma_columns;
  jpeg.comp_info[0].v_samp_factor = is_gray ? 1 : recipe.luma_rows;
  jpeg.restart_interval = recipe.restart_mcus;
  jpeg.optimize_coding = recipe.has_own_tables ? TRUE : FALSE;
  if (recipe.kind == JpegKind::kProgressive) jpeg_simple_progression(&jpeg);

  jpeg_start_compress(&jpeg, TRUE);
  for (int y = 0; y < image.height; ++y) {
    std::vector<JSAMPLE> samples;
    for (const JSAMPLE pixel : image.row(y)) {
      samples.push_back(pixel);
      if (!is_gray) samples.insert(samples.end(), 2, recipe.is_tinted ? 255 - pixel : 128);
    }
    JSAMPROW row = samples.data();
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  std::string bytes(buffer, buffer + size);
  jpeg_destroy_compress(&jpeg);
  std::free(buffer);
  return bytes;
}

std::string without_huffman_tables(std::string jpeg) {
  for (std::size_t at = 0; (at = jpeg.find("\xff\xc4")) < jpeg.find("\xff\xda");) {
    const auto byte = [&](int offset) { return static_cast<std::uint8_t>(jpeg[at + offset]); };
    jpeg.erase(at, 2 + 256 * byte(2) + byte(3));
  }
  return jpeg;
}

std::string encode_png(int width, int height, std::uint32_t format, const void* pixels,
                       std::span<const std::uint8_t> palette) {
  png_image png = {};
  png.version = PNG_IMAGE_VERSION;
  png.width = width;
  png.height = height;
  png.format = format;
  png.colormap_entries = palette.size() / 4;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, pixels, 0, palette.data()) == 0) {
    throw std::runtime_error(png.message);
  }
  return bytes.substr(0, size);
}

}  // namespace tagd
