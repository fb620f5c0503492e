#include "formats/video/video_reader.h"

// Takes the place of ffmpeg_video.cc under -DTAGD_FFMPEG=OFF.

namespace tagd {

std::unique_ptr<VideoReader> open_ffmpeg_video(const std::filesystem::path& /*path*/,
                                               PixelPool& /*pool*/) {
  throw InputError("this tagd was built with TAGD_FFMPEG=OFF, and reads no video but Y4M");
}

std::unique_ptr<VideoReader> open_piped_video(InputPipe /*pipe*/, PixelPool& /*pool*/) {
  throw InputError("this tagd was built with TAGD_FFMPEG=OFF, and reads no pipe");
}

}  // namespace tagd
