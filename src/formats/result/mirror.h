#pragma once

#include "formats/result/frame_report.h"

namespace tagd {

// Each gives what a camera would, if it swapped left and right.

inline Point mirror_of(Point pixel, int width) { return {width - 1 - pixel.x, pixel.y}; }

/// Each corner keeps its place in the list, since that is the tag's own.
Detection mirror_of(Detection tag, int width);

/// For a lens that knows its width.
Lens mirror_of(Lens lens);

/// With the corners and the lens that go with its poses.
FrameReport unmirrored(FrameReport report);

}  // namespace tagd
