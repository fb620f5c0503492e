#include "formats/file_format.h"
#include "formats/image/image_readers.h"

// Takes the place of opencv_image.cc under -DTAGD_OPENCV_IO=OFF.

namespace tagd {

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
