#pragma once

#include "formats/camera_image.h"
#include "formats/pixels.h"

namespace tagd {

/// A frame that no longer depends on the image's bytes. A JPEG is decoded straight to grey, and
/// kept in Frame::jpeg; other pixels are left for the detector to convert. Throws InputError.
Frame decode(const CameraImage& image, FramePool& pool);

}  // namespace tagd
