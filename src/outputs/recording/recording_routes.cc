#include "outputs/recording/recording_routes.h"

#include <algorithm>
#include <fstream>

#include "base/document/document.h"
#include "base/document/json_writer.h"
#include "outputs/recording/recording_folder.h"
#include "tagd/error.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRecordingPath = "/api/recordings/";

void add(JsonWriter& json, const StoredRecording& recording) {
  json.open('{').key("bytes").integer(recording.size_bytes).key("name").text(recording.file_name);
  if (const std::optional<Match>& match = recording.name.match)
    json.key("event").text(match->event).key("match").text(label_of(*match));
  json.key("protected").boolean(recording.is_protected).close('}');
}

HttpResponse list(const fs::path& folder) {
  JsonWriter json;
  json.open('[');
  for (const StoredRecording& recording : recordings_in(folder)) add(json, recording);
  return json_response(json.close(']').take());
}

/// The one that the request's path names.
std::optional<StoredRecording> find(const fs::path& folder, const HttpRequest& request) {
  const std::vector<StoredRecording> all = recordings_in(folder);
  const auto found = std::ranges::find(all, request.path.substr(kRecordingPath.size()),
                                       &StoredRecording::file_name);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

HttpResponse download(const fs::path& folder, const HttpRequest& request) {
  const std::optional<StoredRecording> recording = find(folder, request);
  if (!recording) return refusal(404, "there is no such recording");
  const auto file =
      std::make_shared<std::ifstream>(folder / recording->file_name, std::ios::binary);
  if (!*file) return refusal(500, "cannot read the recording");
  return {.content_type = "application/octet-stream",
          .headers = {{"Content-Disposition", "attachment; filename=" + recording->file_name}},
          .file = file,
          .file_bytes = static_cast<std::uint64_t>(recording->size_bytes)};
}

HttpResponse protect(const fs::path& folder, const HttpRequest& request) try {
  std::optional<StoredRecording> recording = find(folder, request);
  if (!recording) return refusal(404, "there is no such recording");
  const Node body = parse_document(request.body);
  Value(body).allow_only({"protected"});
  const std::string wish = Value(body)["protected"].text();
  if (wish != "true" && wish != "false") throw InputError("no switch");
  recording->is_protected = wish == "true";
  set_protected(folder / recording->file_name, recording->is_protected);
  JsonWriter json;
  add(json, *recording);
  return json_response(json.take());
} catch (const InputError&) {
  return refusal(400, R"(the body must be {"protected": true} or {"protected": false})");
} catch (const Error& error) {
  return refusal(500, error.what());
}

}  // namespace

std::vector<Route> recording_routes(const fs::path& folder) {
  const auto answer_list = [folder](const HttpRequest&) {
    return DiskWork(std::bind_front(list, folder));
  };
  const auto answer_by = [folder](auto* work) {
    return [folder, work](const HttpRequest& request) {
      return DiskWork(std::bind_front(work, folder, request));
    };
  };
  return {{"GET", "/api/recordings", answer_list},
          {"GET", std::string(kRecordingPath) + '*', answer_by(download)},
          {"PATCH", std::string(kRecordingPath) + '*', answer_by(protect)}};
}

}  // namespace tagd
