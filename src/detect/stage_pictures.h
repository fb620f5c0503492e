#pragma once

#include <span>
#include <vector>

#include "detect/backend/trace.h"
#include "detect/core/view.h"
#include "tagd/detector.h"

namespace tagd {

/// Six pictures for each view, at that view's size.
std::vector<StagePicture> draw_trace(const Trace& trace, std::span<const View> views);

}  // namespace tagd
