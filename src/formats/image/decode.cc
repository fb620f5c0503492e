#include "formats/image/decode.h"

#include "formats/image/image_readers.h"
#include "formats/raw_pixels.h"

namespace tagd {

Pixels decode(const CameraImage& image, PixelPool& pool) {
  if (image.compression == Compression::kNone) return copy_rows(image, pool);
  if (image.compression == Compression::kPng) return decode_png(image.bytes, pool);

  Pixels pixels = decode_jpeg(image.bytes, pool);
  if (image.width != 0 &&
      (pixels.view.width != image.width || pixels.view.height != image.height)) {
    throw InputError("the JPEG does not have the size of the camera's mode");
  }
  return pixels;
}

}  // namespace tagd
