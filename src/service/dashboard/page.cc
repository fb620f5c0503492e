#include "service/dashboard/page.h"

#include "service/http/page_files.h"

namespace tagd {
namespace {

constexpr PageFile kFiles[] = {
#include <dashboard_files.inc>
};

}  // namespace

std::vector<Route> page_routes() { return page_routes(kFiles, "/"); }

}  // namespace tagd
