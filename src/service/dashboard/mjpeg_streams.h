#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <vector>

#include "base/guarded.h"
#include "base/http/http_message.h"
#include "detect/core/gray.h"

namespace tagd {

/// The cameras' pictures as driver dashboards take them. A viewer on a slow link gets the newest
/// picture, and misses those before it. Any thread may call any member.
class MjpegStreams {
 public:
  static constexpr std::size_t kMaxViewers = 16;
  static constexpr int kUsualSidePx = 480;  ///< So that two streams fit FRC's limit on the radio.

  /// Takes `fps` and `resolution` from the query as WPILib's camera server does, as upper bounds.
  HttpResponse open(const std::string& camera, const HttpRequest& request);

  [[nodiscard]] bool has_viewers() const { return has_viewers_; }

  /// Encodes it for each viewer whose turn has come.
  void show(const std::string& camera, const GrayView& gray);

 private:
  struct Viewer {
    std::string camera;
    int side_px = kUsualSidePx;
    std::chrono::nanoseconds interval = {};
    std::chrono::nanoseconds due = {};  ///< For the thread that shows pictures.
    Guarded<std::string> part;
  };

  std::vector<std::shared_ptr<Viewer>> remaining_viewers();

  Guarded<std::vector<std::weak_ptr<Viewer>>> viewers_;  ///< Their connections own them.
  std::atomic<bool> has_viewers_ = false;
};

}  // namespace tagd
