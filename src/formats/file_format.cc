#include "formats/file_format.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"
#include "tagd/error.h"

namespace tagd {
namespace {

using namespace std::string_view_literals;
using enum FileFormat;

constexpr std::size_t kHeaderBytes = 16;
constexpr int kMaxElementsChecked = 100'000;

struct Signature {
  std::string_view pattern;  ///< A dot stands for any byte.
  FileFormat format;
};

constexpr auto kSignatures = std::to_array<Signature>({
    {"P5", kPgm},
    {"\xff\xd8\xff", kJpeg},
    {"\x89PNG", kPng},
    {"P1", kOtherImage},
    {"P2", kOtherImage},
    {"P3", kOtherImage},
    {"P4", kOtherImage},
    {"P6", kOtherImage},
    {"BM", kOtherImage},
    {"II*\0"sv, kTiff},
    {"MM\0*"sv, kTiff},
    {"RIFF....WEBP", kWebp},
    {"YUV4MPEG2 ", kY4m},
    {"\x89MCAP", kMcap},
    {"SQLite format 3", kSqlite},
    {"\x28\xb5\x2f\xfd", kZstd},
    {"....ftyp", kMp4},
    {"....moov", kMp4},
    {"....wide", kMp4},
    {"RIFF....AVI ", kAvi},
    {"\x1a\x45\xdf\xa3", kMatroska},
    {"nut/multimedia", kNut},
});

struct Refusal {
  std::string_view pattern;
  const char* advice;
};

constexpr const char* kHeicAdvice = "it is HEIC; convert it with 'heif-convert FILE out.jpg'";

constexpr auto kRefusals = std::to_array<Refusal>({
    {"....ftypheic", kHeicAdvice},
    {"....ftypheix", kHeicAdvice},
    {"....ftypmif1", kHeicAdvice},
    {"GIF8", "it is a GIF; convert it with 'ffmpeg -i FILE -pix_fmt gray out.y4m'"},
    {"\xff\x0a", "it is JPEG XL; convert it with 'djxl FILE out.png'"},
    {"....JXL ", "it is JPEG XL; convert it with 'djxl FILE out.png'"},
    {"%PDF", "it is a PDF; convert it with 'pdftoppm -gray FILE out'"},
    {"#ROSBAG", "it is a ROS 1 bag; convert it to a ROS 2 bag in MCAP with 'rosbags-convert'"},
});

constexpr auto kExtensions = std::to_array<std::string_view>(
    {".pgm", ".jpg",  ".jpeg", ".png",  ".pbm",  ".ppm",   ".pnm",  ".bmp",
     ".tif", ".tiff", ".webp", ".y4m",  ".mp4",  ".m4v",   ".mov",  ".avi",
     ".mkv", ".webm", ".mcap", ".db3",  ".zstd", ".mjpeg", ".mjpg", ".h264",
     ".264", ".h265", ".265",  ".hevc", ".ts",   ".mts",   ".m2ts", ".nut"});

bool matches(std::string_view pattern, std::string_view bytes) {
  return std::ranges::equal(pattern, bytes.substr(0, pattern.size()),
                            [](char wanted, char byte) { return wanted == '.' || wanted == byte; });
}

/// By the type of its first unit, which is a delimiter, a set of parameters or a remark.
std::optional<FileFormat> coded_stream_format(std::string_view start) {
  if (start.starts_with("\0\0\0\1"sv)) start.remove_prefix(1);
  if (!start.starts_with("\0\0\1"sv) || start.size() < 5) return std::nullopt;
  const auto is_among = [](int type, std::array<int, 3> types) {
    return std::ranges::count(types, type) > 0;
  };
  if (is_among(start[3] >> 1, {32, 35, 39}) && start[4] == 1) return kHevc;
  // A capture of a live stream starts with any picture's slice.
  const int type = start[3] & 0x9f;
  return type == 1 || is_among(type, {6, 7, 9}) ? std::optional(kH264) : std::nullopt;
}

/// Its packets start with a G. A camcorder puts four bytes before each.
bool is_transport_stream(std::string_view start) {
  constexpr std::size_t kPacketBytes = 188;
  return std::ranges::any_of(std::array{0, 4}, [&](std::size_t lead) {
    return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](std::size_t packet) {
      const std::size_t at = lead + packet * (lead + kPacketBytes);
      return at < start.size() && start[at] == 'G';
    });
  });
}

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<std::uint8_t>(byte);
  return number;
}

// Each of these gives the size of the element with this header, or 0 if it does not say.

std::uint64_t mp4_box_bytes(std::string_view header) {
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
  if (!std::ranges::all_of(header.substr(4, 4), is_letter)) return 0;  // A maker's own trailer.
  const std::uint64_t size = big_endian(header.substr(0, 4));
  return size == 1 ? big_endian(header.substr(8, 8)) : size;
}

std::uint64_t riff_chunk_bytes(std::string_view header) {
  if (!header.starts_with("RIFF")) return 0;
  const std::uint64_t size = big_endian(std::string{header[7], header[6], header[5], header[4]});
  return size == 0xffffffff ? 0 : 8 + size;
}

/// An outermost id has four bytes. The zeros that lead the size count its further bytes.
std::uint64_t matroska_element_bytes(std::string_view header) {
  const int length = 1 + std::countl_zero(static_cast<std::uint8_t>(header[4]));
  if (length > 8) return 0;
  const std::uint64_t unknown = (std::uint64_t{1} << 7 * length) - 1;
  const std::uint64_t size = big_endian(header.substr(4, length)) & unknown;
  return size == unknown ? 0 : 4 + length + size;
}

std::uint64_t element_bytes(FileFormat format, std::string_view header) {
  if (format == kMp4) return mp4_box_bytes(header);
  if (format == kAvi) return riff_chunk_bytes(header);
  return format == kMatroska ? matroska_element_bytes(header) : 0;
}

}  // namespace

FileFormat detect_format(std::string_view start) {
  for (const auto& [pattern, advice] : kRefusals) {
    if (matches(pattern, start))
      throw InputError(std::string("tagd cannot read it, since ") + advice);
  }
  for (const auto& [pattern, format] : kSignatures) {
    if (matches(pattern, start)) return format;
  }
  if (const std::optional<FileFormat> format = coded_stream_format(start)) return *format;
  if (is_transport_stream(start)) return kTransportStream;
  throw InputError("not an image or a video in a format that tagd reads");
}

bool has_media_extension(const std::filesystem::path& path) {
  return std::ranges::find(kExtensions, lower_case(path.extension())) != kExtensions.end();
}

bool is_container_truncated(const InputFile& file, FileFormat format) {
  std::int64_t offset = 0;
  for (int count = 0; count < kMaxElementsChecked; ++count) {
    const std::string header = file.peek(offset, kHeaderBytes);
    const std::uint64_t size = header.size() == kHeaderBytes ? element_bytes(format, header) : 0;
    if (size == 0) break;
    if (size > static_cast<std::uint64_t>(file.size_bytes() - offset)) return true;
    offset += static_cast<std::int64_t>(size);
  }
  return false;
}

}  // namespace tagd
