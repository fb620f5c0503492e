#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "outputs/networktables/nt_link.h"
#include "outputs/networktables/robot_tables.h"

namespace tagd {

/// Publishes to a robot's NetworkTables server whenever there is one, and passes on what the robot
/// says. Any thread may call any member but `close`, and none of them waits for the network.
// NOLINTNEXTLINE(cppcoreguidelines-virtual-class-destructor): clang-tidy 14 overlooks `final`.
class NetworkTables final : private NtLink::Client {
 public:
  /// Beyond these, the oldest is dropped. While the server is away, all are.
  static constexpr std::size_t kMaxQueuedResults = 32;

  NetworkTables(NetworkTablesOptions options, RobotInputs inputs);
  NetworkTables(const NetworkTables&) = delete;
  NetworkTables& operator=(const NetworkTables&) = delete;
  ~NetworkTables() { link_.close(); }

  /// `captured` is on the monotonic clock.
  void publish(const FrameReport& report, std::chrono::nanoseconds captured);

  /// All that there are. Their health goes out with the next tick.
  void note_cameras(std::vector<CameraStatus> cameras);

  /// Sends what is queued, unless that takes longer.
  void close(std::chrono::milliseconds patience);

  [[nodiscard]] OutputStatus status() const;

 private:
  struct Result {
    FrameReport report;
    std::chrono::nanoseconds captured;
  };

  void on_connected(const HostPort& server) override;
  void on_tick() override;
  void on_message(std::string_view bytes, bool is_text) override;
  void on_problem(const std::string& problem, bool is_malformed) override;
  std::optional<NtMessage> next_message() override;

  void start_publishing();
  void exclude_tags(std::vector<int> ids);
  std::optional<Result> finish_result_and_take_next();
  void drop_results();
  void count_malformed(int count);

  const NetworkTablesOptions options_;
  const RobotInputs inputs_;
  RobotInputs watched_inputs_;

  // For the link's calls.
  HostPort server_;
  std::optional<NtSession> session_;
  std::optional<RobotTables> tables_;
  std::map<std::string, std::int64_t> sequences_;
  int ticks_until_exclusions_lapse_ = 0;

  mutable std::mutex mutex_;  ///< For all that follows, but the link.
  std::condition_variable is_drained_;
  std::deque<Result> queue_;
  bool is_sending_result_ = false;
  bool is_closed_ = false;
  std::optional<std::vector<CameraStatus>> cameras_;
  OutputStatus status_;

  NtLink link_;
};

}  // namespace tagd
