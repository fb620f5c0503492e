#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

#include "base/input_file.h"
#include "base/input_pipe.h"
#include "formats/pixels.h"

// One reader per format. Each throws InputError with the cause but not the path, and must not be
// read again after that. The pool must outlive it.

namespace tagd {

/// For a video that states no usable rate.
inline constexpr double kDefaultFramesPerSecond = 30;

struct VideoFrame {
  Pixels pixels;
  std::chrono::nanoseconds time;  ///< From the first frame.
  std::string jpeg = {};          ///< In place of the pixels.
  std::int64_t lost_frames = 0;   ///< If any, it stands for a damaged stretch, and has neither.
};

class VideoReader {
 public:
  VideoReader() = default;
  VideoReader(const VideoReader&) = delete;
  VideoReader& operator=(const VideoReader&) = delete;
  virtual ~VideoReader() = default;

  /// Nothing at the end.
  virtual std::optional<VideoFrame> next() = 0;

  /// About how much has been read, from 0 to 1.
  [[nodiscard]] virtual double progress() const = 0;
};

/// The luma planes of a YUV4MPEG2 file, of 8 to 16 bits.
std::unique_ptr<VideoReader> open_y4m(InputFile file, PixelPool& pool);

/// Whether it is JPEGs of one size, one after another, and not a photo with others attached.
bool is_jpeg_stream(const InputFile& file);

/// Those JPEGs as they are. They have no times, so they come at the default rate.
std::unique_ptr<VideoReader> open_jpeg_stream(InputFile file);

/// The luma planes of any other video as FFmpeg decodes them, or Motion JPEG's pictures as they
/// are.
std::unique_ptr<VideoReader> open_ffmpeg_video(const std::filesystem::path& path, PixelPool& pool);

/// The same for any video, or for pictures one after another.
std::unique_ptr<VideoReader> open_piped_video(InputPipe pipe, PixelPool& pool);

}  // namespace tagd
