#include "service/settings/override_store.h"

#include <utility>

namespace tagd {

using namespace std::chrono_literals;

HttpAnswer OverrideDesk::submit(std::string patch) {
  const std::lock_guard lock(mutex_);
  if (waiting_.size() == kMaxWaitingChanges) return refusal(503, "too many changes are waiting");
  waiting_.push_back({std::move(patch)});
  return waiting_.back().response.get_future();
}

OverrideFile OverrideDesk::file() const {
  const std::lock_guard lock(mutex_);
  return file_;
}

void OverrideDesk::serve_next(const Apply& apply) {
  if (saving_.valid() && saving_.wait_for(0s) != std::future_status::ready) return;
  std::unique_lock lock(mutex_);
  if (waiting_.empty()) return;
  Change change = std::move(waiting_.front());
  waiting_.pop_front();
  OverrideFile changed = file_;
  lock.unlock();

  try {
    changed.overrides = apply(change.patch);
  } catch (const Error& error) {
    return change.response.set_value(refusal(400, error.what()));
  }
  adopt(changed);
  saving_ = std::async(
      std::launch::async, [this, changed, response = std::move(change.response)]() mutable {
        const OverrideFile result = saved(changed);
        adopt(result);
        response.set_value(result.problem.empty() ? json_response(to_json(result.overrides))
                                                  : refusal(507, result.problem));
      });
}

OverrideFile OverrideDesk::read(const Settings& settings) {
  if (saving_.valid()) saving_.wait();
  return read_override_file(settings);
}

void OverrideDesk::adopt(OverrideFile file) {
  const std::lock_guard lock(mutex_);
  if (!file.problem.empty() && file.problem != file_.problem) log_warning(file.problem);
  file_ = std::move(file);
}

}  // namespace tagd
