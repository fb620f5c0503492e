#pragma once

#include "formats/camera_image.h"
#include "formats/pixels.h"

namespace tagd {

/// Pixels that no longer depend on the image's bytes. A JPEG or a PNG is decoded straight to grey;
/// other formats are left for the detector to convert. Throws InputError.
Pixels decode(const CameraImage& image, PixelPool& pool);

}  // namespace tagd
