#pragma once

#include <filesystem>

#include "base/input_file.h"
#include "formats/pixels.h"

// One reader per format, for file_source.cc and decode.cc to choose from. Each gives the pixels as
// they are stored, whatever EXIF says, and throws InputError with the cause but not the path.

namespace tagd {

/// Binary PGM, of 8 or 16 bits.
Frame read_pgm(InputFile& file, FramePool& pool);

Frame read_jpeg(InputFile& file, FramePool& pool);

/// Also takes what cameras send: no Huffman tables, no end marker, or padding after it.
Frame decode_jpeg(std::span<const std::uint8_t> bytes, FramePool& pool);

/// What is transparent is laid over white.
Frame read_png(InputFile& file, FramePool& pool);
Frame decode_png(std::span<const std::uint8_t> bytes, FramePool& pool);

Frame read_opencv_image(const std::filesystem::path& path, FramePool& pool);

}  // namespace tagd
