#pragma once

#include <vector>

#include "detect/backend/host_find_index.h"
#include "detect/backend/search.h"
#include "tagd/detection.h"

namespace tagd {

/// Makes detections of what a back end found. It keeps its memory from frame to frame.
class Merger {
 public:
  /// Replaces `detections` with one for each tag for which the evidence holds. The outcome does not
  /// depend on the order of the finds. Copies of a tag in different places all stay.
  void merge(const SearchPlan& plan, const SearchResult& found, std::vector<Detection>& detections);

 private:
  void sort_into(std::vector<Detection>& detections);

  HostFindIndex index_;
  std::vector<Detection> unsorted_;
  std::vector<const Detection*> order_;  ///< A detection is too large to move about.
};

}  // namespace tagd
