#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

#include "base/input_file.h"
#include "formats/pixels.h"

// One reader per format. Each throws InputError with the cause but not the path, and must not be
// read again after that. The pool must outlive it.

namespace tagd {

/// For a video that states no usable rate.
inline constexpr double kDefaultFramesPerSecond = 30;

struct VideoFrame {
  Pixels pixels;
  std::chrono::nanoseconds time;  ///< From the first frame.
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

/// OpenCV takes a cut for the end of the video, so the caller says whether there is one.
std::unique_ptr<VideoReader> open_opencv_video(const std::filesystem::path& path, bool is_truncated,
                                               PixelPool& pool);

}  // namespace tagd
