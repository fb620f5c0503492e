#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "draw/image.h"

// The bytes of image and video files, for tests to read back.

namespace tagd {

std::string encode_pgm(const GrayImage& image);

/// Frames of one size, in 4:2:0. The rate is written as in the header, such as "30:1".
std::string encode_y4m(std::span<const GrayImage> frames, const std::string& rate = "30:1");

enum class JpegKind : std::uint8_t { kGray, kColor, kProgressive };

struct JpegRecipe {
  JpegKind kind = JpegKind::kGray;
  int quality = 100;
  int luma_columns = 2;  ///< For each of chroma, if there is colour.
  int luma_rows = 2;
  int restart_mcus = 0;
  bool has_own_tables = false;
  bool is_tinted = false;  ///< With chroma as busy as the luma, which stays the image.
};

std::string encode_jpeg(const GrayImage& image, const JpegRecipe& recipe = {});

/// As many cameras send it.
std::string without_huffman_tables(std::string jpeg);

/// `format` is a PNG_FORMAT of libpng, which `pixels` and any RGBA `palette` follow.
std::string encode_png(int width, int height, std::uint32_t format, const void* pixels,
                       std::span<const std::uint8_t> palette = {});

}  // namespace tagd
