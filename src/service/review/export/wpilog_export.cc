#include "base/document/json_writer.h"
#include "base/replace_file.h"
#include "formats/result/json_report.h"
#include "formats/wpilib/data_log_writer.h"
#include "formats/wpilib/wpilib.h"
#include "outputs/networktables/tagd_topics.h"
#include "service/review/export/export.h"
#include "service/review/reasons.h"

namespace tagd {
namespace {

/// One frame's records, under one folder.
class Entries {
 public:
  Entries(DataLogWriter& log, std::string folder, std::int64_t time_us)
      : log_(log), folder_(std::move(folder)), time_us_(time_us) {}

  void add(const char* name, std::string_view type, std::string_view value) {
    log_.append(folder_ + name, type, time_us_, value);
  }

  void add(const char* name, bool value) {
    add(name, "boolean", ByteWriter().number<bool>(value).view());
  }

  void add(const char* name, double value) {
    add(name, "double", ByteWriter().number<double>(value).view());
  }

  void add(const char* name, const Pose& pose) { add(name, "struct:Pose3d", struct_of(pose)); }

  template <std::integral Id>
  void add(const char* name, const std::vector<Id>& ids) {
    ByteWriter bytes;
    for (const Id id : ids) bytes.number<std::int64_t>(id);
    add(name, "int64[]", bytes.view());
  }

  void add(const char* name, std::string_view type, const std::array<double, 3>& numbers) {
    ByteWriter bytes;
    for (const double number : numbers) bytes.number<double>(number);
    add(name, type, bytes.view());
  }

 private:
  DataLogWriter& log_;
  const std::string folder_;
  const std::int64_t time_us_;
};

void add_camera(Entries entries, const FrameReport& report, const RobotState& robot) {
  const TagStructs tags = tag_structs_of(report);
  entries.add("tag_ids", tags.ids);
  entries.add("tag_corners", "struct:Translation2d[]", tags.corners.view());
  entries.add("tag_poses", "struct:Transform3d[]", tags.in_camera.view());
  entries.add("tags_in_layout", "struct:Pose3d[]", tags.in_layout.view());
  if (report.poses.camera) entries.add("pose", report.poses.camera->pose);
  entries.add("search_ms", report.decode_ms + report.detect_ms);
  if (robot.latency_ms) entries.add("latency_ms", *robot.latency_ms);
}

void add_robot(Entries entries, const RobotPose& pose, const std::vector<Doubt>& doubts) {
  const FloorPose flat = floor_pose_of(pose.pose);
  entries.add("pose", pose.pose);
  entries.add("pose2d", "struct:Pose2d", {flat.x_m, flat.y_m, flat.yaw_rad});
  entries.add("std_devs", "double[]", std_devs_of(pose));
  entries.add("tag_ids", tag_ids(pose, TagUse::kUsed));
  entries.add("dropped_tag_ids", tag_ids(pose, TagUse::kDropped));
  entries.add("ambiguous", pose.ambiguous);
  entries.add("error_px", pose.error_px);
  ByteWriter texts;
  texts.number<std::uint32_t>(doubts.size());
  for (const Doubt& doubt : doubts) texts.sized(subject_of(doubt));
  entries.add("doubts", "string[]", texts.take());
}

/// Not under the driver station's names: AdvantageScope would then shift a merged log by when each
/// was enabled, and this one is on the robot's clock already.
void add_match(Entries entries, const RobotState& robot, const RobotState& before) {
  if (robot.is_enabled && robot.is_enabled != before.is_enabled)
    entries.add("enabled", *robot.is_enabled);
  if (robot.is_autonomous && robot.is_autonomous != before.is_autonomous)
    entries.add("autonomous", *robot.is_autonomous);
  if (!robot.match || robot.match == before.match) return;
  entries.add("event", "string", as_utf8(robot.match->event));
  entries.add("name", "string", label_of(*robot.match));
}

class WpilogExport : public Export {
 public:
  explicit WpilogExport(std::FILE* file) : file_(file) {}

  bool add(const TimedResult& frame, const ResultReader& /*recording*/) override {
    const std::int64_t time_us = frame.time_us();
    if (time_us < 0) return false;  // The robot had not started yet.
    const FrameReport report = parse_report(frame.json);
    add_match({log_, "/tagd/match/", time_us}, frame.robot, std::exchange(robot_, frame.robot));
    add_camera({log_, "/tagd/cameras/" + as_utf8(frame.camera) + '/', time_us}, report,
               frame.robot);
    if (report.robot_pose)
      add_robot({log_, "/tagd/robot/", time_us}, *report.robot_pose, report.doubts);
    write_all(log_.take(), file_);
    return true;
  }

 private:
  std::FILE* file_;
  DataLogWriter log_{"tagd"};
  RobotState robot_;
};

}  // namespace

std::unique_ptr<Export> wpilog_export(std::FILE* file) {
  return std::make_unique<WpilogExport>(file);
}

}  // namespace tagd
