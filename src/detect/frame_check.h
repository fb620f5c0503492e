#pragma once

#include "tagd/frame.h"

namespace tagd {

/// The frame with its stride filled in. Throws InputError if it cannot be read.
FrameView checked_frame(FrameView frame);

}  // namespace tagd
