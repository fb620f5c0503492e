// Takes the place of opencv_image.cc and opencv_video.cc under -DTAGD_OPENCV_IO=OFF.

#include "formats/image/image_readers.h"
#include "formats/video/video_reader.h"
#include "tagd/error.h"

namespace tagd {
namespace {

constexpr const char* kRefusal =
    "this tagd was built with TAGD_OPENCV_IO=OFF, and reads only PGM, JPEG, PNG, Y4M and MCAP";

}  // namespace

Frame read_opencv_image(const std::filesystem::path& /*path*/, FramePool& /*pool*/) {
  throw InputError(kRefusal);
}

std::unique_ptr<FrameSource> open_opencv_video(const std::filesystem::path& /*path*/,
                                               bool /*is_truncated*/, FramePool& /*pool*/) {
  throw InputError(kRefusal);
}

}  // namespace tagd
