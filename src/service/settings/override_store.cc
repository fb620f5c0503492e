#include "service/settings/override_store.h"

#include "base/input_file.h"
#include "base/log.h"
#include "base/replace_file.h"
#include "pipeline/settings/service_table.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

/// Waits for the disk. A damaged file is kept under another name. The result has any problem.
OverrideFile saved(OverrideFile file) {
  const std::string consequence = "the overrides hold only until a restart or a reload: ";
  if (file.path.empty()) {
    file.problem = consequence + "there is no state_folder";
    return file;
  }
  try {
    fs::create_directories(file.path.parent_path());
    if (file.is_damaged && fs::exists(file.path))
      fs::rename(file.path, file.path.string() + ".bad");
    file.is_damaged = false;
    replace_file(file.path, to_json(file.overrides) + '\n');
    file.problem.clear();
  } catch (const std::system_error& error) {
    file.problem =
        consequence + "cannot write " + file.path.string() + ": " + error.code().message();
  }
  return file;
}

}  // namespace

HttpAnswer OverrideStore::submit(std::string patch) {
  Change change = {std::move(patch)};
  std::future<HttpResponse> response = change.response.get_future();
  if (!waiting_.try_push(std::move(change))) return refusal(503, "too many changes are waiting");
  return response;
}

void OverrideStore::apply_next(const Apply& apply) {
  if (saving_.valid() && saving_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return;
  std::optional<Change> change = waiting_.try_pop();
  if (!change) return;
  OverrideFile changed = file();
  try {
    changed.overrides = apply(change->patch);
  } catch (const Error& error) {
    return change->response.set_value(refusal(400, error.what()));
  }
  adopt(changed);
  saving_ = std::async(
      std::launch::async, [this, changed, response = std::move(change->response)]() mutable {
        const OverrideFile result = saved(changed);
        adopt(result);
        response.set_value(result.problem.empty() ? json_response(to_json(result.overrides))
                                                  : refusal(507, result.problem));
      });
}

OverrideFile OverrideStore::read(const Settings& settings) {
  if (saving_.valid()) saving_.wait();
  const fs::path& folder = settings.values[kService.state_folder];
  if (folder.empty()) return {};
  OverrideFile file = {folder / "overrides.json"};
  std::error_code ignored;
  if (!fs::exists(file.path, ignored)) return file;
  try {
    const std::string text = InputFile(file.path).peek(0, kMaxSettingsBytes);
    file.overrides = still_in_force(patched({}, text), settings);
  } catch (const Error& error) {
    file.problem = "the overrides in " + file.path.string() + " are ignored: " + error.what();
    file.is_damaged = true;
  }
  return file;
}

void OverrideStore::adopt(const OverrideFile& file) {
  const OverrideFile before = file_.replace(file);
  if (!file.problem.empty() && file.problem != before.problem) log_warning(file.problem);
}

}  // namespace tagd
