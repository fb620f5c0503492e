#pragma once

#include <span>
#include <vector>

#include "core/decode.h"
#include "tagd/detection.h"

namespace tagd {

/// Replaces `detections` with one for each tag among `finds`, which it reorders. The outcome does
/// not depend on their order. Copies of a tag in different places all stay.
void merge_finds(std::span<TagFind> finds, std::vector<Detection>& detections);

}  // namespace tagd
