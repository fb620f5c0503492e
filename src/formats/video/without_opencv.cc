#include "formats/file_format.h"
#include "formats/video/video_reader.h"

// Takes the place of opencv_video.cc under -DTAGD_OPENCV_IO=OFF.

namespace tagd {

std::unique_ptr<VideoReader> open_opencv_video(const std::filesystem::path& /*path*/,
                                               bool /*is_truncated*/, PixelPool& /*pool*/) {
  throw InputError(kNeedsOpenCv);
}

}  // namespace tagd
