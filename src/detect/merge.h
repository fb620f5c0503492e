#pragma once

#include <vector>

#include "detect/backend/host_find_index.h"
#include "detect/backend/search.h"
#include "tagd/detection.h"

namespace tagd {

/// Replaces `detections` with one for each tag that a back end found, and for which the evidence
/// holds. The outcome does not depend on the order of the finds. Copies of a tag in different
/// places all stay.
void merge_finds(const SearchPlan& plan, const SearchResult& found, HostFindIndex& room,
                 std::vector<Detection>& detections);

}  // namespace tagd
