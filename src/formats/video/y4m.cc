#include <algorithm>
#include <array>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "formats/video/video_reader.h"
#include "tagd/error.h"

namespace tagd {
namespace {

constexpr std::size_t kMaxLineBytes = 1024;
constexpr double kMinFramesPerSecond = 0.001;

/// The planes that follow the luma, and how many pixels share each of their samples.
struct Sampling {
  std::string_view name;
  int planes;
  int across;
  int down;
};

// Matched as prefixes, in this order.
constexpr std::array<Sampling, 6> kSamplings = {{{"420", 2, 2, 2},
                                                 {"422", 2, 2, 1},
                                                 {"411", 2, 4, 1},
                                                 {"444alpha", 3, 1, 1},
                                                 {"444", 2, 1, 1},
                                                 {"mono", 0, 1, 1}}};

struct Y4mHeader {
  std::int64_t width = 0;
  std::int64_t height = 0;
  double frames_per_second = kDefaultFramesPerSecond;
  Sampling sampling = kSamplings[0];
  int bit_depth = 8;
};

std::string read_line(InputFile& file) {
  std::string line;
  for (char c = file.read_char(); c != '\n'; c = file.read_char()) {
    if (line.size() == kMaxLineBytes) {
      throw InputError("a Y4M header is longer than " + std::to_string(kMaxLineBytes) + " bytes");
    }
    line += c;
  }
  return line;
}

std::int64_t parse_count(std::string_view text, const std::string& meaning) {
  if (const auto number = parse_integer<std::int64_t>(text)) return *number;
  throw InputError("the Y4M header has no valid " + meaning);
}

/// Such as 30000:1001. An unknown rate is written 0:0.
double parse_rate(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) throw InputError("the Y4M header has no valid frame rate");
  const auto frames = static_cast<double>(parse_count(text.substr(0, colon), "frame rate"));
  const auto seconds = static_cast<double>(parse_count(text.substr(colon + 1), "frame rate"));
  const bool is_usable = seconds > 0 && frames >= kMinFramesPerSecond * seconds;
  return is_usable ? frames / seconds : kDefaultFramesPerSecond;
}

/// Such as 420jpeg, 422p10 or mono16.
void parse_color_space(std::string_view text, Y4mHeader& header) {
  const auto* sampling = std::ranges::find_if(
      kSamplings, [&](const Sampling& known) { return text.starts_with(known.name); });
  if (sampling == kSamplings.end()) throw InputError("the Y4M header has no valid colour space");
  header.sampling = *sampling;

  const std::size_t digits = text.find_first_of("0123456789", sampling->name.size());
  if (digits == std::string_view::npos || text.ends_with("mpeg2")) return;
  const std::int64_t bit_depth = parse_count(text.substr(digits), "bit depth");
  if (bit_depth < 8 || bit_depth > 16) throw InputError("the Y4M header has no valid bit depth");
  header.bit_depth = static_cast<int>(bit_depth);
}

Y4mHeader read_header(InputFile& file) {
  Y4mHeader header;
  std::istringstream fields(read_line(file));
  for (std::string field; fields >> field;) {
    const std::string_view value = std::string_view(field).substr(1);
    if (field[0] == 'W') header.width = parse_count(value, "width");
    if (field[0] == 'H') header.height = parse_count(value, "height");
    if (field[0] == 'F') header.frames_per_second = parse_rate(value);
    if (field[0] == 'C') parse_color_space(value, header);
  }
  check_frame_size(header.width, header.height);
  return header;
}

class Y4mReader : public VideoReader {
 public:
  Y4mReader(InputFile file, PixelPool& pool)
      : file_(std::move(file)), pool_(pool), header_(read_header(file_)) {}

  std::optional<VideoFrame> next() override {
    if (file_.position() == file_.size_bytes()) return std::nullopt;
    if (!read_line(file_).starts_with("FRAME")) throw InputError("the FRAME marker is missing");

    const PixelFormat format = header_.bit_depth > 8 ? PixelFormat::kGray16 : PixelFormat::kGray8;
    file_.require(header_.width * header_.height * bytes_per_pixel(format));
    Pixels pixels = pool_.take(header_.width, header_.height, format);
    pixels.view.bit_depth = header_.bit_depth;
    file_.read(pixels.bytes());
    file_.skip(chroma_samples() * bytes_per_pixel(format));
    const std::chrono::duration<double> time(static_cast<double>(count_++) /
                                             header_.frames_per_second);
    return VideoFrame{pixels, std::chrono::round<std::chrono::nanoseconds>(time)};
  }

  [[nodiscard]] double progress() const override {
    return static_cast<double>(file_.position()) / static_cast<double>(file_.size_bytes());
  }

 private:
  [[nodiscard]] std::int64_t chroma_samples() const {
    const auto [name, planes, across, down] = header_.sampling;
    return planes * ((header_.width + across - 1) / across) * ((header_.height + down - 1) / down);
  }

  InputFile file_;
  PixelPool& pool_;
  Y4mHeader header_;
  std::int64_t count_ = 0;
};

}  // namespace

std::unique_ptr<VideoReader> open_y4m(InputFile file, PixelPool& pool) {
  return std::make_unique<Y4mReader>(std::move(file), pool);
}

}  // namespace tagd
