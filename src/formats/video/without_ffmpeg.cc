#include "formats/video/video_reader.h"
#include "formats/video/video_writer.h"
#include "tagd/error.h"

// Takes the place of the files that need FFmpeg, under -DTAGD_FFMPEG=OFF.

namespace tagd {
namespace {

std::string needs_ffmpeg(const std::string& job) {
  return "this tagd was built without FFmpeg, which " + job +
         "; install libavcodec-dev, libavformat-dev and libswscale-dev and build with "
         "-DTAGD_FFMPEG=ON";
}

}  // namespace

std::unique_ptr<VideoReader> open_ffmpeg_video(const std::filesystem::path& /*path*/,
                                               PixelPool& /*pool*/) {
  throw InputError(needs_ffmpeg("reads videos other than Y4M"));
}

std::unique_ptr<VideoReader> open_piped_video(InputPipe /*pipe*/, PixelPool& /*pool*/) {
  throw InputError(needs_ffmpeg("reads pipes"));
}

std::unique_ptr<VideoWriter> open_mp4_writer(std::FILE* /*file*/, FrameSize /*size*/) {
  throw Error(needs_ffmpeg("writes videos"));
}

}  // namespace tagd
