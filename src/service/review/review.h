#pragma once

#include <atomic>
#include <thread>

#include "base/guarded.h"
#include "service/review/comparison.h"
#include "service/review/moment.h"
#include "service/review/overview.h"

namespace tagd {

/// Some recordings, open for review. Any frame can be shown at once. The plots and the marks fill
/// in as a thread of its own reads on, and the path of other settings as another replays them.
/// One thread at a time may use it. Each answer is JSON, and each failure an InputError.
class Review {
 public:
  explicit Review(std::span<const std::filesystem::path> inputs,
                  std::unique_ptr<Comparison> comparison = nullptr);

  /// Its threads rest from that monotonic time on, until it is moved. At first they never do.
  void work_until(std::chrono::nanoseconds time) { rest_time_ = time; }

  [[nodiscard]] std::vector<std::string> problems() const;

  [[nodiscard]] std::string summary() const;
  [[nodiscard]] std::string plots(const Span& span) const;
  [[nodiscard]] std::string layout(std::size_t setup) const;
  std::string moment(const FrameChoice& choice);

  /// A JPEG.
  std::string picture(std::size_t segment, std::int64_t offset, const std::string& camera);

 private:
  struct Compared {
    std::string name;  ///< Empty if there is no comparison.
    Series series = {};
    double progress = 0;
    std::string problem = {};
  };

  void sketch(const std::stop_token& stop);
  void read(const std::stop_token& stop);
  void compare(Comparison& comparison, const std::stop_token& stop);

  /// Waits for as long as it should rest. False once it should stop.
  [[nodiscard]] bool may_go_on(const std::stop_token& stop) const;

  [[nodiscard]] Timeline timeline() const { return overview_.lock()->timeline(); }

  Guarded<Overview> overview_;
  Guarded<Compared> compared_;
  OpenFiles files_;
  std::atomic<std::chrono::nanoseconds> rest_time_ = std::chrono::nanoseconds::max();
  std::jthread reader_;
  std::jthread comparer_;
};

}  // namespace tagd
