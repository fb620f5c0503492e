#pragma once

#include <filesystem>
#include <optional>

#include "base/input_file.h"
#include "formats/pixels.h"

// One reader per format. Each gives the pixels as they are stored, whatever EXIF says, and throws
// InputError with the cause but not the path.

namespace tagd {

/// Binary PGM, of 8 or 16 bits.
Pixels read_pgm(InputFile& file, PixelPool& pool);

Pixels read_jpeg(InputFile& file, PixelPool& pool);

/// The file's bytes, for a decoder to take later. Nothing if there are more than the GPU's takes.
/// Unlike a camera, a file must not lack its end.
std::optional<std::string> read_jpeg_bytes(InputFile& file);

/// Also takes what cameras send: no Huffman tables, no end marker, or padding after it.
Pixels decode_jpeg(std::span<const std::uint8_t> bytes, PixelPool& pool);

/// What is transparent is laid over white.
Pixels read_png(InputFile& file, PixelPool& pool);
Pixels decode_png(std::span<const std::uint8_t> bytes, PixelPool& pool);

Pixels read_tiff(const std::filesystem::path& path, PixelPool& pool);
Pixels read_webp(const InputFile& file, const std::filesystem::path& path, PixelPool& pool);

Pixels read_opencv_image(const std::filesystem::path& path, PixelPool& pool);

}  // namespace tagd
