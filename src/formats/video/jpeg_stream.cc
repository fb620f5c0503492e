#include "base/bytes.h"
#include "base/clock.h"
#include "detect/jpeg/header.h"
#include "formats/video/video_reader.h"

namespace tagd {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kStart = "\xff\xd8\xff";
constexpr std::size_t kFirstReadBytes = 256 << 10;
constexpr std::size_t kMaxPictureBytes = 128 << 20;

/// Of the JPEG that the bytes start with, or 0 if they end before it does. Segments are passed
/// over, since one may hold a thumbnail. A camera may leave out the end marker.
std::size_t length_of_jpeg(std::string_view bytes) {
  const auto byte = [&](std::size_t at) { return static_cast<std::uint8_t>(bytes[at]); };
  for (std::size_t at = 2; (at = bytes.find('\xff', at)) < bytes.size() - 1;) {
    const int marker = byte(at + 1);
    if (marker == 0xd9) return at + 2;
    if (marker == 0xd8) return at;
    const bool has_length = marker >= 0xc0 && marker != 0xff && (marker & 0xf8) != 0xd0;
    if (has_length && at + 4 > bytes.size()) break;
    at += has_length ? 2 + (byte(at + 2) << 8 | byte(at + 3)) : 1;
  }
  return 0;
}

/// The first JPEG at or after the offset, which it moves past it. Empty if there is none.
std::string next_jpeg(const InputFile& file, std::int64_t& offset) {
  for (std::size_t count = kFirstReadBytes; count <= kMaxPictureBytes; count *= 2) {
    const std::string bytes = file.peek(offset, count);
    const std::size_t start = bytes.find(kStart);
    const bool has_start = start != std::string::npos;
    if (const std::size_t length =
            has_start ? length_of_jpeg(std::string_view(bytes).substr(start)) : 0) {
      offset += static_cast<std::int64_t>(start + length);
      return bytes.substr(start, length);
    }
    if (bytes.size() < count) return has_start ? throw InputError(kTruncated) : std::string();
  }
  throw InputError("no picture ends within " + std::to_string(kMaxPictureBytes >> 20) + " MiB");
}

class JpegStream : public VideoReader {
 public:
  explicit JpegStream(InputFile file) : file_(std::move(file)) {}

  std::optional<VideoFrame> next() override {
    std::string jpeg = next_jpeg(file_, offset_);
    if (jpeg.empty()) return std::nullopt;
    return VideoFrame{{}, from_ms(1e3 * count_++ / kDefaultFramesPerSecond), std::move(jpeg)};
  }

  [[nodiscard]] double progress() const override {
    return static_cast<double>(offset_) / static_cast<double>(file_.size_bytes());
  }

 private:
  InputFile file_;
  std::int64_t offset_ = 0;
  double count_ = 0;
};

}  // namespace

bool is_jpeg_stream(const InputFile& file) try {
  std::int64_t offset = 0;
  const std::string first = next_jpeg(file, offset);
  const std::string second = next_jpeg(file, offset);
  // A phone lists its further views and gain maps in a segment with this name.
  const std::string_view head = std::string_view(first).substr(0, first.rfind("\xff\xda"));
  if (second.empty() || head.find("MPF\0"sv) != std::string_view::npos) return false;
  const auto size_of = [](const std::string& bytes) {
    const auto header = jpeg::parse_header(as_bytes(bytes));
    return std::pair(header.width, header.height);
  };
  return size_of(first) == size_of(second);
} catch (const InputError&) {
  return false;
}

std::unique_ptr<VideoReader> open_jpeg_stream(InputFile file) {
  return std::make_unique<JpegStream>(std::move(file));
}

}  // namespace tagd
