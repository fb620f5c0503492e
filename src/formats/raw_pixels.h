#pragma once

#include "formats/camera_image.h"
#include "formats/pixels.h"

namespace tagd {

/// Of an image that is not compressed, without its padding. Throws InputError.
Pixels copy_rows(const CameraImage& image, PixelPool& pool);

/// Whether such an image's bytes are just what Pixels hold.
bool needs_no_copy(const CameraImage& layout);

/// For memory that holds a whole image of that kind. Throws InputError.
Pixels adopt_rows(const CameraImage& layout, FrameMemory memory);

/// Turns the big-endian words of a kGray16 picture into little-endian ones.
void swap_word_bytes(Pixels& pixels);

/// Sets the bit depth of a kGray16 picture by the levels that it uses, stuck pixels aside. Cameras
/// of 10 or 12 bits save files that claim 16, and the top 8 of those are nearly black. A narrow
/// band of levels, as a thermal camera's, is first moved down to zero.
void fit_bit_depth(Pixels& pixels);

}  // namespace tagd
