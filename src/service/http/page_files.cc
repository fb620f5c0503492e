#include "service/http/page_files.h"

namespace tagd {
namespace {

const char* content_type_of(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

}  // namespace

std::vector<Route> page_routes(std::span<const PageFile> files, const std::string& folder) {
  std::vector<Route> routes;
  for (const PageFile& file : files) {
    const auto answer = [file](const HttpRequest&) {
      return HttpResponse{.content_type = content_type_of(file.name),
                          .body = std::string(file.text)};
    };
    routes.push_back(
        {"GET", folder + std::string(file.name == "index.html" ? "" : file.name), answer});
  }
  return routes;
}

}  // namespace tagd
