#pragma once

#include <filesystem>
#include <map>
#include <utility>

#include "formats/camera_image.h"
#include "formats/mcap/bag.h"
#include "formats/odometry_sample.h"
#include "formats/recording/pose_inputs.h"
#include "formats/result/frame_report.h"
#include "sources/recording/recorded_lenses.h"
#include "sources/recording/recorded_offsets.h"

namespace tagd {

/// All that a recording holds about one frame.
struct RecordedFrame {
  std::string topic;
  std::int64_t index = 0;
  std::chrono::nanoseconds time = {};
  CameraImage image = {};    ///< It lasts until the next frame is read.
  std::string problem = {};  ///< If there is one, there is no image and no time.
  bool is_depth = false;

  // Only tagd's own recordings have these.
  std::string original_topic = {};  ///< With the camera's name as it is, if ROS would refuse that.
  std::optional<PoseInputs> inputs = {};
  std::string result_json = {};
  std::string peer_result_json = {};
  std::chrono::nanoseconds offset = {};  ///< The time_offset_ms that is in its time.

  /// What tagd made of the frame at the time. Throws InputError if that is damaged.
  [[nodiscard]] std::optional<FrameReport> result() const;
};

/// Reads a recording of tagd's, or any ROS 2 bag, in the order of the file.
class RecordingReader {
 public:
  /// Throws InputError, without the path.
  explicit RecordingReader(const std::filesystem::path& path) : bag_(open_bag(path)) {}

  /// The next frame with a picture, of any topic. Throws InputError; read on only after a
  /// LostStretch.
  std::optional<RecordedFrame> next();

  /// The same for a first look, which leaves it to the replay to report what is lost.
  std::optional<RecordedFrame> next_past_losses();

  /// Call it before the first frame. Drivers send a CameraInfo after its image, or once a second.
  void look_ahead_for_lenses();

  /// What has been passed since the last call, of the file's first topic with odometry. Beyond
  /// kMaxOdometry samples, the newest are lost.
  std::vector<OdometrySample> take_odometry() { return std::exchange(odometry_, {}); }
  static constexpr std::size_t kMaxOdometry = 65'536;

  /// As far as the file has been read.
  RecordedLenses& lenses() { return lenses_; }

  /// From 0 to 1.
  [[nodiscard]] double progress() const { return bag_->progress(); }

 private:
  struct Topic {
    std::int64_t frames = 0;
    bool is_unreadable = false;
  };

  std::string_view unpacked(std::string_view message);
  void add_image(const McapMessage& message, Topic& topic, RecordedFrame& frame);
  void add_odometry(const McapMessage& message);
  std::shared_ptr<const Layout> layout();
  [[nodiscard]] bool is_tagds_own() const;

  std::unique_ptr<Bag> bag_;
  std::string unpacked_;
  RecordedLenses lenses_;
  RecordedOffsets offsets_;
  std::string layout_json_;
  std::shared_ptr<const Layout> layout_;
  std::string odometry_topic_;
  std::vector<OdometrySample> odometry_;
  std::map<const McapChannel*, Topic> topics_;
};

}  // namespace tagd
