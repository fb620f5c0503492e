#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "base/bounded_queue.h"
#include "outputs/networktables/nt_link.h"
#include "outputs/networktables/robot_feed.h"
#include "outputs/networktables/robot_tables.h"
#include "pipeline/output.h"

namespace tagd {

/// Publishes to a robot's NetworkTables server whenever there is one, and passes on what the robot
/// says.
class NetworkTables final : public Output, private NtLink::Client {
 public:
  /// Beyond these, the oldest is dropped. While the server is away, all are.
  static constexpr std::size_t kMaxQueuedResults = 32;

  /// For at least one server.
  NetworkTables(NetworkTablesOptions options, RobotInputLog& inputs);
  ~NetworkTables() override { link_.close(); }

  void publish(const Publication& publication) override;
  void notify(const Event& event) override;
  void close() override;
  [[nodiscard]] std::optional<OutputStatus> status() const override;

 private:
  struct Result {
    FrameReport report;
    std::chrono::nanoseconds captured;
    std::optional<std::int64_t> stamp_us;
  };

  struct Health {
    std::vector<CameraStatus> cameras;
    SetupStatus setup;
    std::optional<HostPort> http_address;
  };

  void on_connected(const HostPort& server, const std::string& own_host) override;
  void on_tick() override;
  void on_message(std::string_view bytes, bool is_text) override;
  void on_problem(const std::string& problem, bool is_malformed) override;
  std::optional<NtMessage> next_message() override;

  void start_publishing();
  std::optional<Result> finish_result_and_take_next();
  void publish_due_poses();
  void drop_results();
  void count_malformed(int count);

  const NetworkTablesOptions options_;
  RobotInputLog& inputs_;
  Guarded<std::optional<Health>> unsent_health_;
  Guarded<std::vector<std::string>> camera_names_;

  // For the link's calls, which come one at a time.
  HostPort server_;
  std::string own_host_;
  std::optional<NtSession> session_;
  std::optional<RobotTables> tables_;
  std::optional<RobotFeed> feed_;
  std::map<std::string, std::int64_t> sequences_;

  mutable std::mutex mutex_;  ///< Guards all that follows but the link, so that the counts add up.
  std::condition_variable is_drained_;
  BoundedQueue<Result> queue_{kMaxQueuedResults};
  bool is_sending_result_ = false;
  bool has_waiting_poses_ = false;
  bool is_closing_ = false;
  bool is_closed_ = false;
  OutputStatus status_;

  NtLink link_;
};

}  // namespace tagd
