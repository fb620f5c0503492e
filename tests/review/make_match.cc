// Writes a recording of four cameras in the simulator's room, with faults at known times, and the
// settings that go with it. The corners are computed, and the real solvers make the poses.
//
//     make_match FOLDER SECONDS RESULTS_PER_S PICTURES_PER_S [EVENT [FIRST_CAMERA]]

#include <cmath>
#include <filesystem>
#include <numbers>

#include "base/replace_file.h"
#include "draw/sim_world.h"
#include "formats/mcap/mcap_writer.h"
#include "formats/recording/pose_inputs.h"
#include "formats/recording/recording_names.h"
#include "formats/result/json_report.h"
#include "formats/ros/transforms.h"
#include "pipeline/robot/robot_state.h"
#include "pose/axes.h"
#include "tagd/calibration.h"
#include "tests/support/encoders.h"
#include "tests/support/synthetic_poses.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

/// The robot drives one lap again and again. In each, so many seconds after its start:
constexpr double kLapS = 12;
constexpr double kMovedTagS = 2;    // a tag of the first camera's is out of place for a second,
constexpr double kOutageS = 4;      // the last camera is down for a second,
constexpr double kWrongTagS = 6;    // only a tag with another's id is seen for 0.3 s,
constexpr double kDoubtS = 8;       // the second camera's mount is in doubt for a second,
constexpr double kBlindS = 10;      // no tag is seen for a second,
constexpr double kLoneTagS = 11.3;  // and one blurred tag is all for 0.3 s.

constexpr int kCameras = 4;
constexpr std::int64_t kCaptureStartUs = 5'000'000'000;
constexpr std::int64_t kRobotStartUs = 60'000'000;
constexpr double kEnabledAtS = 1;
constexpr double kAutonomousS = 15;
constexpr std::int64_t kMaxSummaryBytes = 16 << 20;  ///< As the recorder's.

struct Plan {
  fs::path folder;
  double seconds;
  int results_per_s;
  int pictures_per_s;
  std::string event;
  std::array<std::string, kCameras> cameras;
};

struct LapFrame {
  double time_s;
  int camera;
  FrameReport report;
  std::string jpeg;
};

Pose mount_of(int camera) { return pose_from_angles({0, 0, 0.8}, 0, 0, 90 * camera); }

Pose robot_at(double time_s) {
  const double angle_rad = 2 * std::numbers::pi * time_s / kLapS;
  return pose_from_angles({1.2 * std::cos(angle_rad), 0.6 * std::sin(2 * angle_rad), 0}, 0, 0,
                          180 + 20 * std::sin(angle_rad));
}

bool is_in_view(const SceneTag& tag) {
  const Lens lens = SimWorld::lens();
  return std::ranges::all_of(tag.corners, [&](Point corner) {
    return corner.x > 10 && corner.x < lens.width - 10 && corner.y > 10 &&
           corner.y < lens.height - 10;
  });
}

bool is_during(double time_s, double start_s, double length_s = 1) {
  return time_s >= start_s && time_s < start_s + length_s;
}

Scene scene_of(const SimWorld& world, double time_s, int camera) {
  Scene scene = world.scene_from(robot_at(time_s), mount_of(camera), std::llround(1e6 * time_s));
  std::erase_if(scene.tags, [](const SceneTag& tag) { return !is_in_view(tag); });
  for (SceneTag& tag : scene.tags) {
    if (tag.id != 11 || !is_during(time_s, kMovedTagS)) continue;
    for (Point& corner : tag.corners) corner.y -= 90;
  }
  if (is_during(time_s, kWrongTagS, 0.3)) {
    scene.tags.resize(camera == 0 ? 1 : 0);
    for (SceneTag& tag : scene.tags) tag.id += 5;
  }
  if (is_during(time_s, kLoneTagS, 0.3)) scene.tags.resize(camera == 0 ? 1 : 0);
  if (is_during(time_s, kBlindS)) scene.tags.clear();
  return scene;
}

std::vector<Detection> detections_in(const Scene& scene, double sigma_px, Random& random) {
  std::vector<Detection> tags;
  for (const SceneTag& seen : scene.tags) {
    const auto [a, b, c, d] = seen.corners;
    tags.push_back({.id = seen.id,
                    .margin = 90,
                    .center = {(a.x + c.x) / 2, (a.y + c.y) / 2},
                    .corners = {a, b, c, d}});
    add_noise(tags.back(), sigma_px, random);
  }
  return tags;
}

std::vector<LapFrame> drive_lap(const Plan& plan, const SimWorld& world) {
  const Lens lens = SimWorld::lens();
  PoseSolver solver({.lens = lens, .layout = world.layout()});
  RobotSolver fusion;
  Random random(1);
  std::vector<LapFrame> lap;
  for (int turn = 0; turn < std::min(kLapS, plan.seconds) * plan.results_per_s * kCameras; ++turn) {
    LapFrame frame = {1.0 * turn / (plan.results_per_s * kCameras), turn % kCameras, {}, {}};
    if (frame.camera == kCameras - 1 && is_during(frame.time_s, kOutageS)) continue;
    const Scene scene = scene_of(world, frame.time_s, frame.camera);
    FrameReport& report = frame.report;
    report = {.source = plan.cameras.at(frame.camera),
              .width = lens.width,
              .height = lens.height,
              .detect_ms = random.uniform(0.8, 1.2),
              .result = {
                  detections_in(scene, is_during(frame.time_s, kLoneTagS, 0.3) ? 1 : 0.1, random)}};
    report.poses = solver.solve(report.result.detections, lens.width, lens.height);
    report.robot_pose = fusion.solve(
        {report.source, mount_of(frame.camera), std::llround(1e9 * frame.time_s)}, report.poses);
    if (is_during(frame.time_s, kDoubtS)) {
      report.doubts = {{DoubtCause::kMount, plan.cameras[1]}};
      report.robot_pose->ambiguous = frame.camera == 1;
    }
    if (turn / kCameras % (plan.results_per_s / plan.pictures_per_s) == 0)
      frame.jpeg = encode_jpeg(render(scene).image, {.quality = 88});
    lap.push_back(std::move(frame));
  }
  return lap;
}

class MatchWriter {
 public:
  MatchWriter(const Plan& plan, const Layout& layout)
      : plan_(plan), attachments_{{kLayoutAttachment, "application/json", to_json(layout)}} {
    const std::string calibration = to_yaml(SimWorld::lens());
    std::string settings = "poses: {layout: layout.json}\ncameras:\n";
    for (int camera = 0; camera < kCameras; ++camera) {
      const std::string& name = plan.cameras.at(camera);
      attachments_.push_back({name + ".calibration.yaml", "application/yaml", calibration});
      settings += "  - {name: " + JsonWriter().text(name).take() +
                  ", source: sim, calibration: lens.yaml, mount: {z_m: 0.8, yaw_deg: " +
                  std::to_string(90 * camera) + "}}\n";
    }
    create_directories(plan.folder);
    replace_file(plan.folder / "tagd.yaml", settings);
    replace_file(plan.folder / "layout.json", attachments_.front().bytes);
    replace_file(plan.folder / "lens.yaml", calibration);
  }

  void write(LapFrame& frame, double time_s) {
    if (!file_ || file_->summary_bytes() > kMaxSummaryBytes) start_file();
    FrameReport& report = frame.report;
    const std::int64_t time_us = std::llround(1e6 * time_s);
    const std::chrono::nanoseconds time(report.capture_ns = 1000 * (kCaptureStartUs + time_us));
    report.frame = frame_counts_.at(frame.camera)++;
    RobotState robot = {kRobotStartUs + time_us, time_s >= kEnabledAtS,
                        time_s < kEnabledAtS + kAutonomousS,
                        Match{plan_.event, MatchType::kQualification, 12, 1}};
    robot.latency_ms = 5 + report.detect_ms;
    const std::string prefix = '/' + report.source;
    const RosTransform mount = {"base_link", report.source,
                                mount_of(frame.camera).compose(kOpticalAxes)};
    std::vector messages = {transforms_message({&mount, 1}, time),
                            text_message(prefix + kRobotTopic, to_json(robot)),
                            text_message(prefix + kResultTopic, to_json(report)),
                            text_message(prefix + kPoseInputsTopic, to_json(PoseInputs{turn_++}))};
    if (!frame.jpeg.empty())
      messages.push_back(
          image_message(report.source, {as_bytes(frame.jpeg), Compression::kJpeg}, time));
    for (const auto& [topic, type, definition, data, metadata] : messages) {
      const McapChannel channel = {topic, std::string(type), "cdr", metadata};
      file_->write_message({&channel, static_cast<std::uint32_t>(report.frame),
                            static_cast<std::uint64_t>(time.count()), data},
                           definition);
    }
    file_->flush();
  }

  void finish() { file_->finish(); }

 private:
  void start_file() {
    if (file_) finish();
    const std::string number = std::to_string(100'000'000 + ++file_count_).substr(1);
    file_.emplace(plan_.folder / ("tagd-" + number + ".mcap"));
    file_->write_metadata(kRecordingMetadata, {{kRecordingVersionKey, kRecordingVersion}});
    for (const Attachment& attachment : attachments_) file_->write_attachment(attachment, 0);
  }

  const Plan& plan_;
  std::vector<Attachment> attachments_;
  std::optional<McapWriter> file_;
  int file_count_ = 0;
  std::array<std::int64_t, kCameras> frame_counts_ = {};
  std::int64_t turn_ = 0;
};

void make_match(const Plan& plan) {
  const SimWorld world(std::to_array({Family::kTag36h11}));
  std::vector<LapFrame> lap = drive_lap(plan, world);
  MatchWriter writer(plan, world.layout());
  for (int laps = 0; laps * kLapS < plan.seconds; ++laps) {
    for (LapFrame& frame : lap) {
      const double time_s = laps * kLapS + frame.time_s;
      if (time_s < plan.seconds) writer.write(frame, time_s);
    }
  }
  writer.finish();
}

}  // namespace
}  // namespace tagd

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  tagd::make_match({words.at(0),
                    std::stod(words.at(1)),
                    std::stoi(words.at(2)),
                    std::stoi(words.at(3)),
                    words.size() > 4 ? words[4] : "CASJ",
                    {words.size() > 5 ? words[5] : "front", "left", "rear", "right"}});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "make_match: %s\n", error.what());
  return 1;
}
