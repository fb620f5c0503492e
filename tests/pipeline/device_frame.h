#pragma once

#include <memory>
#include <utility>

#include "draw/image.h"
#include "tagd/frame.h"

namespace tagd {

/// A padded copy of the image on the GPU, with an event, and what keeps both alive.
std::pair<FrameView, std::shared_ptr<const void>> upload_frame(const GrayImage& image);

}  // namespace tagd
