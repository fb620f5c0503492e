#include "formats/image/image_readers.h"
#include "tagd/error.h"

// Takes the place of opencv_image.cc and tiff.cc under -DTAGD_OPENCV_IO=OFF.

namespace tagd {
namespace {

constexpr const char* kNeedsOpenCv =
    "this tagd was built without OpenCV, which reads images other than PGM, JPEG and PNG; install "
    "libopencv-imgcodecs-dev, libopencv-imgproc-dev, libopencv-calib3d-dev and libtiff-dev and "
    "build with -DTAGD_OPENCV_IO=ON";

}  // namespace

Pixels read_opencv_image(const std::filesystem::path& /*path*/, PixelPool& /*pool*/) {
  throw InputError(kNeedsOpenCv);
}

Pixels read_tiff(const std::filesystem::path& /*path*/, PixelPool& /*pool*/) {
  throw InputError(kNeedsOpenCv);
}

Pixels read_webp(const InputFile& /*file*/, const std::filesystem::path& /*path*/,
                 PixelPool& /*pool*/) {
  throw InputError(kNeedsOpenCv);
}

}  // namespace tagd
