#pragma once

extern "C" {
#include <libavformat/avformat.h>
}

#include <optional>
#include <utility>

#include "base/input_pipe.h"
#include "formats/file_format.h"

namespace tagd {

template <auto kFree>
struct FfmpegFree {
  void operator()(auto* object) const { kFree(&object); }
};

struct FreeFfmpegIo {
  void operator()(AVIOContext* io) const;
};

template <typename Object>
Object* allocated(Object* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

std::string explain_ffmpeg_error(int error);

/// From now on, FFmpeg prints nothing.
void keep_ffmpeg_quiet();

/// How many errors FFmpeg has logged, about any video and on any thread.
std::int64_t ffmpeg_complaints();

/// Gives the packets of the first video in a file or a pipe. FFmpeg is told the format and the
/// protocol, so that it guesses neither. Failures throw InputError.
class FfmpegContainer {
 public:
  FfmpegContainer(const InputFile& file, const std::filesystem::path& path);
  explicit FfmpegContainer(InputPipe pipe);
  FfmpegContainer(const FfmpegContainer&) = delete;
  FfmpegContainer& operator=(const FfmpegContainer&) = delete;

  /// Null at the end. The packet lasts until the next call.
  const AVPacket* next();

  /// Whether the container has been found damaged since the last call.
  bool take_damage() { return std::exchange(is_damaged_, false); }

  /// After the last packet: throws unless that was the end of the video.
  void check_end() const;

  [[nodiscard]] const AVStream& stream() const { return *stream_; }
  /// AVI knows only when a frame is decoded, and not when it is shown.
  [[nodiscard]] bool stamps_pictures() const { return format_ != FileFormat::kAvi; }

  [[nodiscard]] bool is_pipe() const { return pipe_.has_value(); }

  /// Whether it is a stream that a recording may have joined between two key frames.
  [[nodiscard]] bool may_start_anywhere() const;

  [[nodiscard]] double progress() const;

 private:
  void open(const std::string& address, const char* demuxer);
  void choose_stream();

  std::optional<InputPipe> pipe_;
  FileFormat format_;
  std::int64_t size_bytes_ = 0;
  bool is_truncated_ = false;  ///< FFmpeg takes most cuts for the end of the video.
  std::unique_ptr<AVIOContext, FreeFfmpegIo> input_;
  std::unique_ptr<AVFormatContext, FfmpegFree<avformat_close_input>> context_;
  const AVStream* stream_ = nullptr;
  const std::unique_ptr<AVPacket, FfmpegFree<av_packet_free>> packet_{allocated(av_packet_alloc())};
  int status_ = 0;
  std::int64_t read_bytes_ = 0;
  bool is_damaged_ = false;
};

}  // namespace tagd
