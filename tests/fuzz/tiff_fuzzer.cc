// Reads the kinds of TIFF whose strips, tiles and planes tagd puts together itself.

#include "formats/image/image_readers.h"
#include "tests/fuzz/frame_files.h"

namespace tagd {

/// Takes the place of OpenCV, which gets all other kinds.
Pixels read_opencv_image(const std::filesystem::path& /*path*/, PixelPool& /*pool*/) {
  throw InputError("another kind");
}

void fuzz(std::string_view input) {
  PixelPool pool(allocate_if_small);
  read_tiff(file_in_memory(input), pool);
}

}  // namespace tagd
