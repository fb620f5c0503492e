#pragma once

#include "formats/pixels.h"
#include "formats/result/frame_report.h"
#include "tagd/detector.h"

namespace tagd {

/// Searches a frame `repeat` times, at least once, and reports the first result with the median
/// time. The report takes its source, number and capture time from the frame.
FrameReport timed_search(Detector& detector, const Frame& frame, int repeat = 1);

/// A pool whose frames the detector reads in place. Take no frame from it after the detector is
/// gone.
FramePool frame_pool_for(const Detector& detector);

}  // namespace tagd
