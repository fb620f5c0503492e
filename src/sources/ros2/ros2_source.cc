#include "base/clock.h"
#include "formats/recording/recording_names.h"
#include "formats/ros/camera_info.h"
#include "formats/ros/cdr.h"
#include "pipeline/ros2/peer_clock.h"
#include "pipeline/ros2/ros2_table.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/pose_table.h"
#include "pipeline/source.h"
#include "sources/ros2/lens_topic.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr RosSubscription::Limits kLimits = {kMaxDdsMessageBytes, 4};
constexpr std::size_t kMaxResultBytes = 4 << 20;
constexpr std::size_t kMaxFrameIdBytes = 256;

/// How long a message that was dropped stays among the warnings.
constexpr auto kRefusalTime = 5s;

struct TopicTable : SettingTable {
  Setting<std::string> camera_info =
      row("camera_info", a_ros_name(), otherwise("camera_info beside the images"), Restart::kCamera,
          "The topic of its calibration, if it has no file.");
};

const TopicTable kTopic{SettingTable("cameras")};

/// What a camera takes over from the section ros2.
struct ImpliedTable : SettingTable {
  Setting<NodeOptions> node = row("node", ValueType<NodeOptions>{}, kUnset, Restart::kCamera, "");
};

const ImpliedTable kImplied;

std::string topic_of(const CameraSettings& camera) {
  return checked_ros_name(camera.values[kCamera.source].substr(kTopicPrefix.size()));
}

/// Of images, or of another tagd's results.
class TopicSource : public Source {
 public:
  explicit TopicSource(const SourceRequest& request)
      : pool_(request.pool),
        domain_(request.camera.values[kImplied.node].domain),
        takes_lens_(request.camera.takes_lens_from_frames),
        node_(RosNode::join(request.camera.values[kImplied.node])),
        frames_(node_, topic_of(request.camera), {kImageType, kCompressedImageType, kTextType},
                kLimits) {
    if (!takes_lens_) return;
    const std::string beside = camera_info_topic(frames_.topic());
    lenses_.emplace(node_, request.camera.values.find(kTopic.camera_info).value_or(beside),
                    frames_.topic());
  }

  std::optional<Frame> next() override try {
    if (node_->is_outdated()) throw Error("the ROS 2 node is starting again");
    const std::optional<DdsMessage> message = newest();
    if (lenses_ && frames_.type() != kTextType) lenses_->poll();
    if (!message) return std::nullopt;
    facts_.warnings.clear();
    Frame frame = frames_.type() == kTextType ? result_in(*message) : image_in(*message);
    facts_.clock = clock_.goes_by_arrival() ? "arrival" : "stamp";
    if (!clock_.complaint().empty()) facts_.warnings.push_back(clock_.complaint());
    if (monotonic_now() > refusal_time_ + kRefusalTime) refusal_.clear();
    if (!refusal_.empty()) facts_.warnings.push_back(refusal_);
    is_refusing_ = false;
    return frame;
  } catch (const InputError& error) {
    refusal_ = "a message on " + frames_.topic() + " was dropped: " + error.what();
    refusal_time_ = monotonic_now();
    is_refusing_ = true;
    throw;
  } catch (const Error& error) {
    throw CameraError(error.what());
  }

  [[nodiscard]] std::string why_silent() const override {
    if (is_refusing_ && frames_.has_publisher()) return refusal_;
    return frames_.why_silent() + " (domain " + std::to_string(domain_) + ')';
  }

 private:
  std::optional<DdsMessage> newest() {
    std::optional<DdsMessage> message = frames_.take(kMaxWait);
    for (int count = 1; message && count < kLimits.queued_messages; ++count) {
      std::optional<DdsMessage> newer = frames_.take({});
      if (!newer) break;
      message = std::move(newer);
      ++drops_.stale;
    }
    drops_.driver += frames_.take_losses();
    return message;
  }

  Frame image_in(const DdsMessage& message) {
    if (is_depth_image(frames_.type(), frames_.topic(), message.cdr))
      throw InputError("it holds depths, and not a picture");
    const auto [image, stamp, frame_id] = parse_image(frames_.type(), message.cdr, {});
    Frame frame = {.buffer = std::make_shared<FrameBuffer>(image, pool_),
                   .time = clock_.time_of(stamp, message, wall_clock_lead()),
                   .ros = RosIdentity{stamp, as_utf8(frame_id.substr(0, kMaxFrameIdBytes))}};
    const auto [width, height] = frame.buffer->size(pool_);
    check_frame_size(width, height);
    describe(frames_.type().substr(frames_.type().rfind('/') + 1), width, height);
    try {
      if (!lenses_) return frame;
      const Calibration& calibration = lenses_->calibration_for(width, height);
      frame.lens = calibration.lens;
      facts_.warnings = calibration.warnings;
    } catch (const InputError& error) {
      if (monotonic_now() > lens_due_) facts_.warnings.emplace_back(error.what());
    }
    return frame;
  }

  Frame result_in(const DdsMessage& message) {
    if (message.size_bytes > kMaxResultBytes) throw InputError("it is larger than 4096 KiB");
    auto peer =
        std::make_shared<const PeerResult>(parse_peer_result(CdrReader(message.cdr).text()));
    const FrameReport& found = peer->report;
    describe("results", found.width, found.height);
    if (takes_lens_ && !found.lens)
      facts_.warnings.emplace_back(
          "there are no poses, since the other tagd sends no calibration; give it one, or a "
          "tag_size so that it takes the CameraInfo");
    const auto stamp = peer->origin.stamp != 0ns ? peer->origin.stamp : message.sent;
    blank_ = blank_picture(found.width, found.height);
    return {.buffer = blank_,
            .time = clock_.time_of(stamp, message, wall_clock_lead()),
            .lens = takes_lens_ ? found.lens : std::nullopt,
            .peer_result = std::move(peer)};
  }

  void describe(std::string_view kind, int width, int height) {
    facts_.mode = std::string(kind) + ' ' + std::to_string(width) + 'x' + std::to_string(height);
  }

  PixelPool& pool_;
  const int domain_;
  const bool takes_lens_;
  const std::shared_ptr<RosNode> node_;
  RosSubscription frames_;
  std::optional<LensTopic> lenses_;
  const std::chrono::nanoseconds lens_due_ = monotonic_now() + 2s;
  PeerClock clock_;
  std::shared_ptr<const FrameBuffer> blank_;  ///< Held, so that the next frame shares it.
  std::string refusal_;
  std::chrono::nanoseconds refusal_time_ = {};
  bool is_refusing_ = false;  ///< No good message has come since.
};

std::unique_ptr<Source> subscribe(const SourceRequest& request) try {
  return std::make_unique<TopicSource>(request);
} catch (const Error& error) {
  throw CameraError(error.what());
}

void complete_topic_cameras(Settings& settings) {
  for (CameraSettings& camera : settings.cameras) {
    if (!camera.is_live() || !names_a_topic(camera.values[kCamera.source])) continue;
    require_dds(camera.values, kCamera.source);
    try {
      camera.is_from_peer = topic_of(camera).ends_with(kResultTopic);
    } catch (const InputError& error) {
      camera.values.fail(kCamera.source, error.what());
    }
    camera.values.set(kImplied.node, node_options(settings.values));
    camera.values.imply(kLiveCamera.frozen_after_ms, 0);  // A simulator has no noise.
    camera.takes_lens_from_frames = !camera.calibration && asks_for_poses(settings.poses);
  }
}

}  // namespace

SourceKind ros2_source() {
  return {.description = "a ROS 2 topic",
          .nature = SourceNature::kLive,
          .claims = names_a_topic,
          .open = subscribe,
          .rows = kTopic.rows,
          .complete = complete_topic_cameras};
}

}  // namespace tagd
