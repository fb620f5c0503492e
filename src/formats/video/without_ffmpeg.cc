#include "formats/video/video_reader.h"
#include "formats/video/video_writer.h"

// Takes the place of the files that need FFmpeg, under -DTAGD_FFMPEG=OFF.

namespace tagd {

std::unique_ptr<VideoReader> open_ffmpeg_video(const std::filesystem::path& /*path*/,
                                               PixelPool& /*pool*/) {
  throw InputError("this tagd was built with TAGD_FFMPEG=OFF, and reads no video but Y4M");
}

std::unique_ptr<VideoReader> open_piped_video(InputPipe /*pipe*/, PixelPool& /*pool*/) {
  throw InputError("this tagd was built with TAGD_FFMPEG=OFF, and reads no pipe");
}

std::unique_ptr<VideoWriter> open_mp4_writer(std::FILE* /*file*/, FrameSize /*size*/) {
  throw Error("this tagd was built with TAGD_FFMPEG=OFF, and writes no video");
}

}  // namespace tagd
