#pragma once

#include <filesystem>
#include <functional>
#include <future>

#include "base/bounded_queue.h"
#include "base/guarded.h"
#include "base/http/http_message.h"
#include "service/settings/overrides.h"

namespace tagd {

/// The overrides in force, and where they are kept.
struct OverrideFile {
  std::filesystem::path path;  ///< Empty without a state folder.
  Overrides overrides = {};
  std::string problem = {};  ///< Why they could not be read, or not be saved.
  bool is_damaged = false;
};

/// Keeps the overrides. Changes from the web wait here for the daemon's own thread, and are
/// saved on yet another, since a disk that is busy with recordings must not starve the watchdog.
class OverrideStore {
 public:
  static constexpr std::size_t kMaxWaitingChanges = 16;

  /// Puts a change into effect, and returns the overrides that result. Throws Error to refuse it.
  using Apply = std::function<Overrides(const std::string& patch)>;

  /// For any thread. The response comes once the change is in effect and on the disk.
  HttpAnswer submit(std::string patch);

  /// For any thread.
  [[nodiscard]] OverrideFile file() const { return file_.copy(); }

  /// Applies the oldest change, unless the last is still being saved.
  void apply_next(const Apply& apply);

  /// A missing file holds no overrides. So does a bad one, which is a problem but no error. It
  /// waits for a change that is being saved.
  OverrideFile read(const Settings& settings);

  void adopt(const OverrideFile& file);

 private:
  struct Change {
    std::string patch;
    std::promise<HttpResponse> response = {};
  };

  Guarded<OverrideFile> file_;
  BoundedQueue<Change> waiting_{kMaxWaitingChanges};
  std::future<void> saving_;
};

}  // namespace tagd
