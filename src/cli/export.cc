#include "service/review/export/export.h"

#include <algorithm>
#include <set>

#include "base/log.h"
#include "base/signals.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output_file.h"
#include "cli/progress_bar.h"
#include "formats/ros/ros_messages.h"
#include "pipeline/settings/service_table.h"
#include "service/review/export/clock_text.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

struct Time {
  std::int64_t us = 0;
  bool is_from_start = false;

  bool operator==(const Time&) const = default;

  /// How long after it the frame is.
  [[nodiscard]] std::int64_t until_us(const TimedResult& frame) const {
    return (is_from_start ? frame.position_us : frame.time_us()) - us;
  }
};

ValueType<Time> a_time() {
  return {"a time such as 72.5 or 1:12.5, or +10 to count from the first frame",
          [](const RawValue& value) {
            const std::string text = value.text();
            const bool has_plus = text.starts_with('+');
            const std::optional<std::int64_t> us = parse_clock_text(text.substr(has_plus ? 1 : 0));
            if (!us) value.fail("'" + text + "' is not a time such as 72.5, 1:12.5 or +10");
            return Time{*us, has_plus};
          }};
}

struct ExportTable : SettingTable {
  Setting<fs::path> out = flag("out", a_path("a .wpilog, .csv or .mp4 file"), kUnset,
                               "The file to write. Its ending chooses the format.");
  Setting<bool> overwrite =
      flag("overwrite", a_switch(), usually("false"), "Replaces that file if it exists.");
  Setting<std::string> topic =
      flag("topic", a_text("a camera's name, or its topic"), otherwise("all cameras"),
           "The camera to take. A video needs it if there are several.");
  Setting<Time> from = flag("from", a_time(), otherwise("the start"),
                            "The first time to take, on the clock that 'tagd review' shows.");
  Setting<Time> to = flag("to", a_time(), otherwise("the end"), "The last time to take.");
  Setting<std::int64_t> run =
      flag("run", an_integer(1, 1'000'000), otherwise("all runs"),
           "The run to take, if the clock starts again. A WPILib log can hold only one.");
};

const ExportTable kExport;

struct Format {
  std::string_view ending;
  std::unique_ptr<Export> (*open)(std::FILE*);
  bool takes_one_camera = false;
  bool takes_one_run = false;
};

constexpr std::array<Format, 3> kFormats = {
    {{".csv", csv_export}, {".mp4", mp4_export, true}, {".wpilog", wpilog_export, false, true}}};

const Format& format_of(const fs::path& out) {
  const auto* format = std::ranges::find(kFormats, lower_case(out.extension()), &Format::ending);
  if (format == kFormats.end()) throw UsageError("--out must name a .wpilog, a .csv or an .mp4");
  return *format;
}

bool is_named(const std::string& camera, const std::string& topic) {
  return topic == camera || topic == ros_name(camera) || topic.starts_with('/' + camera + '/') ||
         topic.starts_with('/' + ros_name(camera) + '/');
}

/// Gives the frames that the flags choose to an export.
class Exporter {
 public:
  Exporter(Timeline timeline, const SettingValues& flags)
      : reader_(std::move(timeline)), flags_(flags), format_(format_of(flags[kExport.out])) {
    for (const std::string& problem : reader_.timeline().problems()) complain(problem);
  }

  void write(std::FILE* file) {
    const std::unique_ptr<Export> output = format_.open(file);
    for (std::int64_t count = 0; const std::optional<TimedResult> frame = next(); ++count) {
      if (count % 100 == 0) bar_.show(reader_.progress(), std::to_string(written_) + " frames");
      if (!is_chosen(*frame)) continue;
      check_fit(*frame);
      try {
        written_ += output->add(*frame, reader_.file()) ? 1 : 0;
      } catch (const InputError& error) {
        complain(frame->camera + " at " + clock_text(frame->time_us()) + ": " + error.what());
      }
    }
    bar_.hide();
    if (written_ == 0)
      throw Error("there is nothing to export" + describe_choice() + "; " + describe_recording());
    output->finish();
  }

  /// Returns the exit status.
  [[nodiscard]] int report() const {
    if (format_.takes_one_run && !first_->clock.is_robots) {
      log_warning(
          "the recording does not have the robot's clock, so the log's times count from "
          "its first frame, and do not line up with the robot's own log");
    }
    log_info("wrote " + std::to_string(written_) + " frames to " + flags_[kExport.out].string());
    return status_;
  }

 private:
  static constexpr std::size_t kMaxNamed = 16;

  std::optional<TimedResult> next() {
    if (is_stop_asked()) throw Error("stopped, and nothing was written");
    std::optional<TimedResult> frame = reader_.next();
    for (const std::string& loss : reader_.take_losses()) complain(loss);
    if (!frame) return std::nullopt;
    if (cameras_.size() < kMaxNamed) cameras_.insert(frame->camera);
    if (runs_.size() < kMaxNamed || runs_.contains(frame->run))
      runs_.try_emplace(frame->run, frame->time_us(), 0).first->second.second = frame->time_us();
    return frame;
  }

  [[nodiscard]] bool is_chosen(const TimedResult& frame) const {
    return (!flags_.has(kExport.topic) || is_named(frame.camera, flags_[kExport.topic])) &&
           (!flags_.has(kExport.run) || frame.run == flags_[kExport.run]) &&
           (!flags_.has(kExport.from) || flags_[kExport.from].until_us(frame) >= 0) &&
           (!flags_.has(kExport.to) || flags_[kExport.to].until_us(frame) <= 0);
  }

  void check_fit(const TimedResult& frame) {
    if (!first_) first_ = frame;
    if (format_.takes_one_camera && frame.camera != first_->camera) {
      throw UsageError("a video shows one camera; choose it, as with --topic=" + first_->camera +
                       " or --topic=" + frame.camera);
    }
    if (format_.takes_one_run && frame.run != first_->run) {
      throw UsageError("the clock starts again, and a WPILib log has only one; give --run=" +
                       std::to_string(first_->run) + " for the run from " +
                       clock_text(first_->time_us()) + ", or --run=" + std::to_string(frame.run) +
                       " for the next, from " + clock_text(frame.time_us()));
    }
  }

  [[nodiscard]] std::string describe_choice() const {
    std::string text;
    for (const SettingRow* row : Rows{&kExport.topic, &kExport.run, &kExport.from, &kExport.to}) {
      if (flags_.has(*row))
        text.append(text.empty() ? " with that --" : " and --").append(row->flag);
    }
    return text;
  }

  [[nodiscard]] std::string describe_recording() const {
    if (first_ && format_.takes_one_camera) return "none of those frames has a picture";
    std::string text = "the recording has";
    for (const std::string& camera : cameras_) text += " the camera " + camera + ',';
    for (const auto& [run, times_us] : runs_) {
      text += (runs_.size() > 1 ? " run " + std::to_string(run) : "") + " from " +
              clock_text(times_us.first) + " to " + clock_text(times_us.second) + ',';
    }
    text.pop_back();
    return text;
  }

  void complain(const std::string& problem) {
    bar_.hide();
    log_error(problem);
    status_ = kExitFailure;
  }

  TimelineReader reader_;
  const SettingValues& flags_;
  const Format& format_;
  ProgressBar bar_;
  std::optional<TimedResult> first_;  ///< That was chosen.
  std::int64_t written_ = 0;
  int status_ = kExitSuccess;

  // Of all frames.
  std::set<std::string> cameras_;
  std::map<int, std::pair<std::int64_t, std::int64_t>> runs_;  ///< Their first and last times.
};

void check_flags(const SettingValues& flags) {
  if (!flags.has(kExport.out)) throw UsageError("give the file to write as --out=FILE");
  format_of(flags[kExport.out]);
  if (!flags.has(kExport.from) || !flags.has(kExport.to)) return;
  const Time from = flags[kExport.from];
  const Time to = flags[kExport.to];
  if (from.is_from_start == to.is_from_start && from.us > to.us)
    throw UsageError("--from is after --to");
}

int export_recordings(const Arguments& arguments) {
  const SettingValues flags = arguments.values_of(kExport.rows);
  if (arguments.operands.empty()) throw UsageError("no input; name a recording or a folder");
  check_flags(flags);
  std::vector<fs::path> inputs(arguments.operands.begin(), arguments.operands.end());
  Timeline timeline(inputs);
  for (const Segment& segment : timeline.segments()) inputs.push_back(segment.file);
  for (const fs::path& input : inputs) {
    if (std::error_code ignored; equivalent(input, flags[kExport.out], ignored))
      throw UsageError("--out names one of the inputs");
  }
  const OutputFile file(flags[kExport.out], flags[kExport.overwrite]);
  Exporter exporter(std::move(timeline), flags);
  catch_signals();
  file.write([&](std::FILE* draft) { exporter.write(draft); });
  return exporter.report();
}

}  // namespace

Command export_command() {
  return {.name = "export",
          .operands = " --out=FILE RECORDING...",
          .summary = "Turn recordings into a WPILib log, a CSV of poses or a video.",
          .details =
              "Times are on the robot's clock, or without it count from the first frame. A folder "
              "stands for its recordings. What cannot be read is reported and passed over, and "
              "the status is then 1.",
          .rows = joined({kExport.rows, {&kService.log_level}}),
          .run = export_recordings};
}

}  // namespace tagd
