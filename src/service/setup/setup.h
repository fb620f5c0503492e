#pragma once

#include <future>

#include "base/bounded_queue.h"
#include "service/settings/override_store.h"
#include "service/setup/camera_picker.h"
#include "service/setup/lap.h"
#include "service/setup/live_calibration.h"
#include "service/setup/survey_run.h"

namespace tagd {

/// The set-up page, and the routes behind it. Whatever changes something, or touches a camera, is
/// done in turn on one thread, which sleeps while no page asks. Any thread may call any member.
class Setup {
 public:
  static constexpr std::size_t kMaxWaitingRequests = 16;

  /// Throws Error to refuse the settings, and then leaves the old ones in force.
  using Adopt = std::function<void(Settings)>;

  Setup(SetupTools tools, OverrideStore& overrides);
  Setup(const Setup&) = delete;
  Setup& operator=(const Setup&) = delete;
  ~Setup();

  void apply(const Settings& settings);
  void notify(const RobotInput& input) { lap_.notify(input); }
  void publish(const Publication& publication) {
    calibration_.publish(publication);
    lap_.publish(publication);
  }

  /// Changed settings wait here for the daemon's own thread.
  [[nodiscard]] bool has_change() const { return changes_.size() > 0; }
  void hand_over(const Adopt& adopt);

  /// They must not outlive it.
  std::vector<Route> routes();

 private:
  using Work = std::function<HttpResponse(const HttpRequest&)>;

  HttpHandler in_turn(Work work);
  HttpHandler action(std::function<void(const HttpRequest&)> work);  ///< With nothing to answer.
  [[nodiscard]] std::vector<Route> settings_routes();
  [[nodiscard]] std::vector<Route> camera_routes();
  [[nodiscard]] std::vector<Route> survey_routes();

  [[nodiscard]] std::shared_ptr<const Settings> running() const { return running_.copy(); }
  [[nodiscard]] SurveyPaths survey_paths() const;
  void put_into_force(Settings settings);
  void start_calibration(const HttpRequest& request);
  void start_lap();
  void start_survey();

  const SetupTools tools_;
  OverrideStore& overrides_;
  Guarded<std::shared_ptr<const Settings>> running_;
  LiveCalibration calibration_;
  Lap lap_;
  SurveyRun survey_;
  BoundedQueue<std::packaged_task<void(const Adopt&)>> changes_{1};
  BoundedQueue<std::packaged_task<HttpResponse()>> requests_{kMaxWaitingRequests};
  std::jthread thread_;
};

}  // namespace tagd
