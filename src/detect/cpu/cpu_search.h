#pragma once

#include <memory>

#include "detect/backend/search.h"

namespace tagd {

/// The CPU back end. It does the work in `start`, on `threads` OpenMP threads.
std::unique_ptr<Search> make_cpu_search(const SearchPlan& plan, int threads);

}  // namespace tagd
