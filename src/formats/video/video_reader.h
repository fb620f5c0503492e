#pragma once

#include <filesystem>
#include <memory>

#include "base/input_file.h"
#include "pipeline/frame.h"

// One source per format, for file_source.cc to choose from. Each sets its frames' times, throws
// InputError with the cause but not the path, and must not be read again after that.

namespace tagd {

/// One frame is bad, and the source may be read again all the same.
class BadFrame : public InputError {
 public:
  using InputError::InputError;
};

/// For a video that states no usable rate.
inline constexpr double kDefaultFramesPerSecond = 30;

/// The luma planes of a YUV4MPEG2 file, of 8 to 16 bits.
std::unique_ptr<FrameSource> open_y4m(InputFile file, FramePool& pool);

/// The ROS 2 images of an MCAP file, with their recorded numbers and times.
std::unique_ptr<FrameSource> open_recording(InputFile file, const std::string& topic,
                                            FramePool& pool);

/// OpenCV takes a cut for the end of the video, so the caller says whether there is one.
std::unique_ptr<FrameSource> open_opencv_video(const std::filesystem::path& path, bool is_truncated,
                                               FramePool& pool);

}  // namespace tagd
