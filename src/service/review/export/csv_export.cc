#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/document/json_writer.h"
#include "base/replace_file.h"
#include "base/text.h"
#include "formats/result/json_report.h"
#include "service/review/export/export.h"
#include "service/review/glance.h"

namespace tagd {
namespace {

constexpr std::string_view kHeader =
    "time_s,clock,run,camera,frame,capture_ns,event,match,enabled,tag_count,search_ms,latency_ms,"
    "pose_of,x_m,y_m,z_m,roll_deg,pitch_deg,yaw_deg,sigma_x_m,sigma_y_m,sigma_yaw_deg,error_px,"
    "ambiguous,tags,dropped_tags,doubts\r\n";
constexpr int kPoseColumns = 15;
constexpr double kDegreesPerRad = 180 / std::numbers::pi;

/// A row, as RFC 4180 has it.
class Row {
 public:
  Row& plain(std::string_view value) {
    text_.append(value) += ',';
    return *this;
  }

  Row& integer(std::int64_t value) { return plain(std::to_string(value)); }
  Row& number(double value, int decimals) { return plain(with_decimals(value, decimals)); }

  /// For what a user or the field has named. A spreadsheet would run text that starts like a
  /// formula, even in quotes, so that gets an apostrophe.
  Row& text(std::string_view value) {
    const std::size_t start = value.find_first_not_of(' ');
    const bool is_like_formula =
        start != std::string_view::npos && value.find_first_of("=+-@\t\r\n") == start;
    std::string quoted = is_like_formula ? "\"'" : "\"";
    for (const char c : as_utf8(value)) quoted.append(c == '"' ? 2 : 1, c == '\0' ? ' ' : c);
    return plain(value.empty() ? "" : quoted + '"');
  }

  Row& ids(const std::vector<int>& values) {
    std::string list;
    for (const int id : values) list.append(list.empty() ? "" : " ").append(std::to_string(id));
    return plain(list);
  }

  [[nodiscard]] std::string line() const { return text_.substr(0, text_.size() - 1) + "\r\n"; }

 private:
  std::string text_;
};

void add_pose(Row& row, const LayoutPose& pose, const FrameReport& report) {
  row.plain(report.robot_pose ? "robot" : "camera");
  for (const double length_m : pose.pose.translation_m) row.number(length_m, 6);
  const auto [w, x, y, z] = pose.pose.rotation;
  for (const double angle_rad :
       {std::atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y)),
        std::asin(std::clamp(2 * (w * y - x * z), -1.0, 1.0)), floor_pose_of(pose.pose).yaw_rad}) {
    row.number(kDegreesPerRad * angle_rad, 4);
  }
  row.number(std::sqrt(pose.covariance[0]), 6).number(std::sqrt(pose.covariance[7]), 6);
  row.number(kDegreesPerRad * std::sqrt(pose.covariance[35]), 4).number(pose.error_px, 4);
  row.integer(pose.ambiguous ? 1 : 0);
  row.ids(tag_ids(pose, TagUse::kUsed)).ids(tag_ids(pose, TagUse::kDropped));
  std::string doubts;
  for (const Doubt& doubt : report.doubts) {
    doubts.append(doubts.empty() ? "" : " ").append(cause_name(doubt.cause));
    if (!doubt.camera.empty()) doubts += ':' + doubt.camera;
  }
  row.text(doubts);
}

class CsvExport : public Export {
 public:
  explicit CsvExport(std::FILE* file) : file_(file) { write_all(kHeader, file); }

  bool add(const TimedResult& frame, const ResultReader& /*recording*/) override {
    const FrameReport report = parse_report(frame.json);
    const RobotState& robot = frame.robot;
    Row row;
    row.number(static_cast<double>(frame.time_us()) / 1e6, 6);
    row.plain(frame.clock.is_robots ? "robot" : "capture").integer(frame.run);
    row.text(frame.camera).integer(report.frame).integer(report.capture_ns);
    row.text(robot.match ? robot.match->event : "").text(robot.match ? label_of(*robot.match) : "");
    row.plain(robot.is_enabled ? (*robot.is_enabled ? "1" : "0") : "");
    row.integer(std::ssize(report.result.detections));
    row.number(report.decode_ms + report.detect_ms, 3);
    row.plain(robot.latency_ms ? with_decimals(*robot.latency_ms, 3) : "");
    if (const LayoutPose* pose = main_pose_of(report)) {
      add_pose(row, *pose, report);
    } else {
      for (int column = 0; column < kPoseColumns; ++column) row.plain("");
    }
    write_all(row.line(), file_);
    return true;
  }

 private:
  std::FILE* file_;
};

}  // namespace

std::unique_ptr<Export> csv_export(std::FILE* file) { return std::make_unique<CsvExport>(file); }

}  // namespace tagd
