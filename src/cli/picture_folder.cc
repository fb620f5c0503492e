#include "cli/picture_folder.h"

#include <png.h>

#include <utility>

#include "tagd/error.h"

namespace tagd {
namespace {

constexpr std::size_t kFrameDigits = 6;

std::string padded(std::int64_t number) {
  const std::string digits = std::to_string(number);
  return std::string(kFrameDigits - std::min(digits.size(), kFrameDigits), '0') + digits;
}

png_image rgb_png(int width, int height) {
  png_image png = {};
  png.version = PNG_IMAGE_VERSION;
  png.width = width;
  png.height = height;
  png.format = PNG_FORMAT_RGB;
  png.flags = PNG_IMAGE_FLAG_FAST;
  return png;
}

void write_png(const std::filesystem::path& path, int width, int height, const void* rgb) {
  png_image png = rgb_png(width, height);
  if (png_image_write_to_file(&png, path.c_str(), 0, rgb, 0, nullptr) == 0) {
    throw Error("cannot write " + path.string() + ": " + png.message);
  }
}

}  // namespace

std::string encode_png(int width, int height, const void* rgb) {
  png_image png = rgb_png(width, height);
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, rgb, 0, nullptr) == 0) {
    throw Error(std::string("cannot make a PNG: ") + png.message);
  }
  bytes.resize(size);
  return bytes;
}

PictureFolder::PictureFolder(std::string_view flag, std::filesystem::path folder)
    : folder_(std::move(folder)) {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error) {
    throw Error("--" + std::string(flag) + ": cannot make the folder " + folder_.string() + ": " +
                error.message());
  }
}

void PictureFolder::save(const Frame& frame, std::string_view kind, int width, int height,
                         const void* rgb) {
  if (frame.origin != last_origin_) {
    last_origin_ = frame.origin;
    const std::string stem = std::filesystem::path(frame.origin).stem().string();
    name_ = stem;
    for (int count = 2; !names_taken_.insert(name_).second; ++count) {
      name_ = stem + '-' + std::to_string(count);
    }
  }
  const std::string file = name_ + '.' + padded(frame.index) + '.' + std::string(kind) + ".png";
  write_png(folder_ / file, width, height, rgb);
}

}  // namespace tagd
