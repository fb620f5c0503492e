#include "cli/picture_folder.h"

#include <cerrno>
#include <fstream>
#include <utility>

#include "formats/image/png_encoder.h"
#include "tagd/error.h"

namespace tagd {
namespace {

constexpr std::size_t kFrameDigits = 6;

std::string padded(std::int64_t number) {
  const std::string digits = std::to_string(number);
  return std::string(kFrameDigits - std::min(digits.size(), kFrameDigits), '0') + digits;
}

}  // namespace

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
  std::string& name = names_[{frame.origin, frame.run}];
  if (name.empty()) {
    const std::string stem = std::filesystem::path(frame.origin).stem().string();
    name = stem;
    for (int count = 2; !names_taken_.insert(name).second; ++count) {
      name = stem + '-' + std::to_string(count);
    }
  }
  const std::string file = name + '.' + padded(frame.index) + '.' + std::string(kind) + ".png";
  std::ofstream stream(folder_ / file, std::ios::binary);
  if (!(stream << encode_rgb_png(width, height, rgb)).flush()) {
    throw Error("cannot write " + (folder_ / file).string() + ": " +
                std::generic_category().message(errno));
  }
}

}  // namespace tagd
