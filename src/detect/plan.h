#pragma once

#include "detect/backend/search.h"
#include "tagd/detector.h"

namespace tagd {

/// Throws InputError for an option out of range.
SearchPlan make_plan(const DetectorOptions& options);

}  // namespace tagd
