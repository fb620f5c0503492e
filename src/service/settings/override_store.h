#pragma once

#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <string>

#include "base/http/http_message.h"
#include "service/settings/override_file.h"

namespace tagd {

/// Where changes from the web wait for the daemon's own thread. They are saved on yet another,
/// since a disk that is busy with recordings must not starve the watchdog.
class OverrideDesk {
 public:
  static constexpr std::size_t kMaxWaitingChanges = 16;

  /// Puts a change into effect, and returns the overrides that result. Throws Error to refuse it.
  using Apply = std::function<Overrides(const std::string& patch)>;

  /// For any thread. The response comes once the change is in effect and on the disk.
  HttpAnswer submit(std::string patch);
  [[nodiscard]] OverrideFile file() const;

  /// For the daemon's thread: applies the oldest change, unless the last is still being saved.
  void serve_next(const Apply& apply);

  /// For the daemon's thread. It waits for a change that is being saved.
  OverrideFile read(const Settings& settings);
  void adopt(OverrideFile file);

 private:
  struct Change {
    std::string patch;
    std::promise<HttpResponse> response = {};
  };

  mutable std::mutex mutex_;  ///< For the next two.
  OverrideFile file_;
  std::deque<Change> waiting_;
  std::future<void> saving_;
};

}  // namespace tagd
