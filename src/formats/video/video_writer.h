#pragma once

#include <chrono>
#include <cstdio>
#include <memory>

#include "formats/pixels.h"

namespace tagd {

/// Every failure throws Error.
class VideoWriter {
 public:
  VideoWriter() = default;
  VideoWriter(const VideoWriter&) = delete;
  VideoWriter& operator=(const VideoWriter&) = delete;
  virtual ~VideoWriter() = default;

  /// Takes three bytes a pixel, without padding, and scales them to the video's size. The time
  /// counts from the video's start. One that is not after the last is moved to just after it.
  virtual void write(const std::uint8_t* rgb, FrameSize size, std::chrono::microseconds time) = 0;

  /// Without this, no player takes the file.
  virtual void finish() = 0;
};

/// In H.264, or in MPEG-4 Part 2 if FFmpeg lacks x264. An odd size is made even. The file must be
/// able to seek, and outlive the writer.
std::unique_ptr<VideoWriter> open_mp4_writer(std::FILE* file, FrameSize size);

}  // namespace tagd
