#include "formats/raw_pixels.h"

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

namespace tagd {
namespace {

struct LevelRange {
  std::uint16_t darkest = 0xffff;
  std::uint16_t brightest = 0;
};

/// A level counts only if all of a square of four pixels of one colour reach it.
LevelRange levels_in_use(const std::uint16_t* words, const FrameView& view) {
  const int step = view.bayer == Bayer::kNone ? 1 : 2;
  LevelRange range;
  for (std::ptrdiff_t y = 0; y + step < view.height; ++y) {
    const std::uint16_t* upper = words + y * view.width;
    const std::uint16_t* lower = words + (y + step) * view.width;
    for (int x = 0; x + step < view.width; ++x) {
      const auto [least, most] =
          std::minmax({upper[x], upper[x + step], lower[x], lower[x + step]});
      range = {std::min(range.darkest, most), std::max(range.brightest, least)};
    }
  }
  return range;
}

int depth_for(unsigned level) { return std::max(8, static_cast<int>(std::bit_width(level))); }

}  // namespace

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
  constexpr int kNarrowLevels = 32;  // Of the 256 that are searched.
  const std::span words(reinterpret_cast<std::uint16_t*>(pixels.memory.get()),
                        pixels.bytes().size() / 2);
  const auto [darkest, brightest] = levels_in_use(words.data(), pixels.view);
  const int band = brightest - darkest;
  const bool is_narrow = band > 0 && band >> (depth_for(brightest) - 8) < kNarrowLevels;
  const int black = is_narrow ? darkest : 0;
  pixels.view.bit_depth = depth_for(brightest - black);
  const int white = (1 << pixels.view.bit_depth) - 1;
  for (std::uint16_t& word : words) word = std::clamp(word - black, 0, white);
}

}  // namespace tagd
