#include "service/http/query.h"

namespace tagd {

std::string query_text(const HttpRequest& request, const std::string& key) {
  const auto found = request.query.find(key);
  return found == request.query.end() ? "" : found->second;
}

}  // namespace tagd
