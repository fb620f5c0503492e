#include "formats/image/image_file.h"

#include "formats/image/image_readers.h"

namespace tagd {

std::optional<Pixels> read_if_image(InputFile& file, const std::filesystem::path& path,
                                    PixelPool& pool) {
  switch (detect_format(file)) {
    case FileFormat::kPgm:
      return read_pgm(file, pool);
    case FileFormat::kJpeg:
      return read_jpeg(file, pool);
    case FileFormat::kPng:
      return read_png(file, pool);
    case FileFormat::kTiff:
      return read_tiff(path, pool);
    case FileFormat::kWebp:
      return read_webp(file, path, pool);
    case FileFormat::kOtherImage:
      return read_opencv_image(path, pool);
    default:
      return std::nullopt;
  }
}

Pixels read_image(const std::filesystem::path& path) try {
  InputFile file(path);
  PixelPool pool;
  if (std::optional<Pixels> pixels = read_if_image(file, path, pool)) return *pixels;
  throw InputError("not an image");
} catch (const InputError& error) {
  throw InputError(path.string() + ": " + error.what());
}

}  // namespace tagd
