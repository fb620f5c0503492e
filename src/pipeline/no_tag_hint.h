#pragma once

#include <string>

#include "tagd/detector.h"

namespace tagd {

/// For a frame on the host in which these options found no tag: a sentence that says why, with the
/// setting that cures it. Empty if no other setting finds one either. It takes ten searches' time.
std::string no_tag_hint(const FrameView& frame, const DetectorOptions& options);

}  // namespace tagd
