#include "outputs/recording/recording_routes.h"

#include <fstream>

#include "base/document/json_writer.h"
#include "outputs/recording/recording_folder.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDownloadPath = "/api/recordings/";

HttpResponse list(const fs::path& folder) {
  JsonWriter json;
  json.open('[');
  for (const auto& [name, bytes] : recordings_in(folder)) {
    json.open('{').key("bytes").integer(static_cast<std::int64_t>(bytes));
    json.key("name").text(name).close('}');
  }
  return json_response(json.close(']').take());
}

HttpResponse download(const fs::path& folder, const std::string& name) {
  const auto sizes = recordings_in(folder);
  if (!sizes.contains(name)) return refusal(404, "there is no such recording");
  const auto file = std::make_shared<std::ifstream>(folder / name, std::ios::binary);
  if (!*file) return refusal(500, "cannot read the recording");
  return {.content_type = "application/octet-stream",
          .headers = {{"Content-Disposition", "attachment; filename=" + name}},
          .file = file,
          .file_bytes = sizes.at(name)};
}

}  // namespace

std::vector<Route> recording_routes(const fs::path& folder) {
  const auto answer_list = [folder](const HttpRequest&) {
    return DiskWork(std::bind_front(list, folder));
  };
  const auto answer_download = [folder](const HttpRequest& request) {
    return DiskWork(std::bind_front(download, folder, request.path.substr(kDownloadPath.size())));
  };
  return {{"GET", "/api/recordings", answer_list},
          {"GET", std::string(kDownloadPath) + '*', answer_download}};
}

}  // namespace tagd
