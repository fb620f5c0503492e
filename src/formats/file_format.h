#pragma once

#include <cstdint>
#include <filesystem>

#include "base/input_file.h"

namespace tagd {

enum class FileFormat : std::uint8_t {
  kPgm,
  kJpeg,
  kPng,
  kTiff,
  kWebp,
  kOtherImage,  ///< BMP, or Netpbm other than binary PGM.
  kY4m,
  kMcap,
  kMp4,  ///< QuickTime too.
  kAvi,
  kMatroska,  ///< WebM too.
  kH264,
  kHevc,
  kTransportStream,
  kSqlite,
  kZstd,
  kNut,
};

/// By the first bytes, not the name. Throws InputError for anything else, since FFmpeg would make a
/// video even of a text file, and follow the addresses in a playlist.
FileFormat detect_format(std::string_view start);

/// How many first bytes that takes.
inline constexpr std::size_t kFormatSignatureBytes = 600;

inline FileFormat detect_format(const InputFile& file) {
  return detect_format(file.peek(0, kFormatSignatureBytes));
}

/// Whether the name ends as those of these formats do, in any case.
bool has_media_extension(const std::filesystem::path& path);

/// Whether a video is shorter than its outermost elements claim. A stream claims nothing.
bool is_container_truncated(const InputFile& file, FileFormat format);

}  // namespace tagd
