#include <numbers>
#include <set>

#include "formats/ros/odometry_message.h"
#include "outputs/ros2/diagnoses.h"
#include "outputs/ros2/result_topics.h"
#include "outputs/ros2/robot_topic.h"
#include "pipeline/output_worker.h"
#include "pipeline/settings/camera_table.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

constexpr std::size_t kMaxQueuedResults = 32;
constexpr auto kRound = 100ms;
constexpr auto kDiagnosticsInterval = 1s;

/// After a reload, it takes a round or two until all have let go of the old node.
constexpr int kFailuresOfAProblem = 10;

/// A healthy subscriber acknowledges within a tenth of a second.
constexpr auto kAcknowledgingTime = 300ms;
constexpr int kMissesOfADeafSubscriber = 3;

/// All that exists only while tagd is in the domain.
struct Session {
  Session(const SettingValues& values, const NodeOptions& options, const TopicPlan& plan,
          RobotInputLog& log)
      : node(RosNode::join(options)), topics(node, plan) {
    if (values.has(kRos2.heading)) {
      const double offset_rad = values[kRos2.heading_offset_deg] * std::numbers::pi / 180;
      inputs.emplace_back(node, values[kRos2.heading], std::vector{kImuType, kOdometryType},
                          [&log, offset_rad](const OdometrySample& sample) {
                            log.add(HeadingSample{sample.time, sample.yaw_rad + offset_rad});
                          });
    }
    if (values.has(kRos2.odometry)) {
      inputs.emplace_back(node, values[kRos2.odometry], std::vector{kOdometryType},
                          [&log](const OdometrySample& sample) { log.add(sample); });
    }
  }

  void add_to(OutputStatus& status) const {
    std::int64_t subscriptions = 0;
    for (const RosPublisher& publisher : topics.publishers()) {
      subscriptions += publisher.writer().readers();
      status.peers_lost += publisher.writer().readers_lost();
    }
    status.state = "subscriptions: " + std::to_string(subscriptions) +
                   (node->is_listed() ? "" : "; not listed as a node until ROS's distro is known");
    for (const RobotTopic& input : inputs) input.add_to(status);
  }

  const std::shared_ptr<RosNode> node;
  const ResultTopics topics;
  std::list<RobotTopic> inputs;
};

class Ros2Output : public Output {
 public:
  Ros2Output(const Settings& settings, RobotInputLog& inputs)
      : values_(settings.values), options_(node_options(values_)), inputs_(inputs) {}

  ~Ros2Output() override { Ros2Output::close(); }

  void publish(const Publication& publication) override {
    const Frame& frame = publication.frame;
    // Once for all its messages, which consumers pair by equal stamps.
    const FrameMark mark = {
        publication.report.source,
        frame.ros.value_or(RosIdentity{publication.exposed() + wall_clock_lead(), {}}),
        frame.peer_result != nullptr};
    results_.push_over_oldest({mark, publication.report});
    const auto shared = shared_.lock();
    if (shared->session && shared->session->topics.is_picture_wanted(mark.camera))
      pictures_.push_over_oldest({mark, frame.buffer});
  }

  void notify(const Event& event) override {
    if (const auto* applied = std::get_if<SettingsApplied>(&event)) {
      shared_.lock()->plan = TopicPlan(applied->settings);
      if (!is_closed_ && !watch_.joinable())
        watch_ = std::jthread(std::bind_front(&Ros2Output::watch, this));
    }
    if (const auto* tick = std::get_if<StatusTick>(&event)) {
      const auto shared = shared_.lock();
      shared->cameras = tick->cameras;
      shared->setup = tick->setup;
    }
  }

  void close() override {
    is_closed_ = true;
    watch_.request_stop();
    results_.close();
    pictures_.close();
    watch_ = {};
    if (const auto last = session()) {
      const nanoseconds end = monotonic_now() + kAcknowledgingTime;
      for (const RosPublisher& publisher : last->topics.publishers())
        std::ignore = publisher.writer().is_heard_within(std::max(end - monotonic_now(), 0ns));
    }
    const std::string last_problem = Ros2Output::status()->problem;
    leave();
    shared_.lock()->problem = last_problem;
  }

  [[nodiscard]] std::optional<OutputStatus> status() const override {
    OutputStatus status = results_.status();
    const auto shared = shared_.lock();
    for (const std::string& problem : {pictures_.status().problem, shared->problem}) {
      if (status.problem.empty()) status.problem = problem;
    }
    status.malformed = shared->earlier.malformed;
    status.peers_lost = shared->earlier.peers_lost;
    if (shared->session) shared->session->add_to(status);
    return status;
  }

 private:
  struct Shared {
    std::optional<TopicPlan> plan;
    std::shared_ptr<const Session> session;
    OutputStatus earlier;  ///< The counts of the sessions that have ended.
    std::string problem;
    std::vector<CameraStatus> cameras;
    SetupStatus setup;
  };

  using Result = std::pair<FrameMark, FrameReport>;
  using Picture = std::pair<FrameMark, std::shared_ptr<const FrameBuffer>>;

  [[nodiscard]] std::shared_ptr<const Session> session() const { return shared_.lock()->session; }

  void leave() {
    std::shared_ptr<const Session> old;  // Its threads are joined outside the lock.
    const auto shared = shared_.lock();
    old = std::exchange(shared->session, nullptr);
    if (old) old->add_to(shared->earlier);
  }

  /// Does all that may take time, and never holds up a result.
  void watch(const std::stop_token& stop) {
    pthread_setname_np(pthread_self(), "ros2 watch");
    nanoseconds next_report = monotonic_now() + 3 * kRound;
    int failures = 0;
    for (; !stop.stop_requested(); sleep_until(monotonic_now() + kRound, stop)) {
      try {
        const std::shared_ptr<const Session> now = follow_plan();
        if (monotonic_now() >= next_report) {
          next_report = std::max<nanoseconds>(next_report + kDiagnosticsInterval, monotonic_now());
          publish_diagnostics(now->topics);
        }
        const std::string deaf = find_deaf_subscriber(now->topics);
        shared_.lock()->problem = deaf;
        failures = 0;
      } catch (const Error& error) {
        failures = std::min(failures + 1, kFailuresOfAProblem);
        if (failures == kFailuresOfAProblem) shared_.lock()->problem = error.what();
      }
    }
  }

  std::shared_ptr<const Session> follow_plan() {
    const std::optional<TopicPlan> plan = shared_.lock()->plan;
    if (auto old = session(); old && !old->node->is_outdated() && plan == followed_plan_)
      return old;
    leave();
    followed_plan_ = plan;
    auto fresh = std::make_shared<const Session>(values_, options_, *plan, inputs_);
    return shared_.lock()->session = fresh;
  }

  void publish_diagnostics(const ResultTopics& topics) const {
    topics.diagnostics().publish([&] {
      const OutputStatus own = *status();
      const auto shared = shared_.lock();
      return diagnostics_message(monotonic_now() + wall_clock_lead(),
                                 diagnoses_of(options_.name, shared->cameras, shared->setup, own));
    });
  }

  /// Asks the publishers in turn, and stays with one that gets no answer.
  std::string find_deaf_subscriber(const ResultTopics& topics) {
    std::vector<const RosPublisher*> heard;
    for (const RosPublisher& publisher : topics.publishers()) {
      if (publisher.writer().readers() > 0) heard.push_back(&publisher);
    }
    const RosPublisher* asked = heard.empty() ? nullptr : heard[turn_ % heard.size()];
    if (asked == nullptr || asked->writer().is_heard_within(kAcknowledgingTime)) {
      ++turn_;
      misses_ = 0;
    } else if (++misses_ >= kMissesOfADeafSubscriber) {
      return "a subscriber of " + asked->topic() + " acknowledges nothing; is it frozen, or gone?";
    }
    return {};
  }

  const SettingValues values_;
  const NodeOptions options_;
  RobotInputLog& inputs_;
  Guarded<Shared> shared_;
  bool is_closed_ = false;

  // For the watch.
  std::optional<TopicPlan> followed_plan_;
  std::size_t turn_ = 0;
  int misses_ = 0;

  OutputWorker<Result> results_{"ros2", kMaxQueuedResults,
                                [this](const Result& result, const auto&) {
                                  if (const auto now = session())
                                    now->topics.publish(result.first, result.second);
                                }};
  OutputWorker<Picture> pictures_{"ros2", kMaxCameras / 4,
                                  [this](const Picture& picture, const auto&) {
                                    if (const auto now = session())
                                      now->topics.publish(picture.first, *picture.second);
                                  }};
  std::jthread watch_;
};

Outputs open_node(const Settings& settings, RobotInputLog& inputs) {
  if (!settings.values[kRos2.domain]) return {};
  return {std::make_shared<Ros2Output>(settings, inputs)};
}

void check_names(Settings& settings) {
  const SettingValues& values = settings.values;
  if (!values[kRos2.domain]) {
    if (values.has(kRos2.heading) || values.has(kRos2.odometry))
      settings.warnings.emplace_back("ros2 is off, so its heading and odometry are not taken");
    return;
  }
  require_dds(values, kRos2.domain);
  node_options(values);
  if (const std::string doubt = doubt_about_domain(values); !doubt.empty())
    settings.warnings.push_back(doubt);
  settings.outputs_need_mounts = true;
  Renames unused = values[kRos2.topics];
  std::set<std::string> taken;
  const auto usual_topics = TopicPlan(settings).usual_topics();
  for (const std::string& usual : usual_topics) {
    const auto rename = unused.extract(usual);
    const std::string& topic = rename ? rename.mapped() : usual;
    if (taken.insert(topic).second || topic.starts_with("/tf")) continue;
    values.fail(kRos2.domain, "two topics would be named " + topic + "; rename one, or its camera");
  }
  for (const auto& [usual, name] : values[kRos2.frames]) {
    const auto is_its_family = [&usual = usual](Family family) {
      return usual.starts_with(std::string(family_name(family)) + ':');
    };
    if (usual.find(':') != std::string::npos &&
        std::ranges::none_of(known_families(), is_its_family))
      settings.warnings.push_back("no tag has the frame " + usual +
                                  "; theirs are named like tag36h11:7");
  }
  for (const auto& [usual, name] : unused) {
    settings.warnings.push_back("ros2 publishes no " + usual + ", so that is not renamed; it has " +
                                list_of_choices({usual_topics.begin(), usual_topics.end()}));
  }
}

}  // namespace

OutputKind ros2_output() {
  return {.rows = kRos2.rows,
          .open = open_node,
          .complete = check_names,
          .feeds_a_robot = true,
          .goes_first = true};
}

}  // namespace tagd
