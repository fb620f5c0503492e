#include "service/review/overview.h"

#include <algorithm>

namespace tagd {
namespace {

/// The robot's clock is measured again and again. Less than this is not worth a label's while.
constexpr std::int64_t kMinClockStepUs = 1000;

constexpr std::int64_t kPathBreakUs = 500'000;

PlotSample sample_of(const RecordedResult& frame, const Glance& glance, std::int64_t position_us) {
  PlotSample sample = {
      .position_us = position_us,
      .latency_ms = static_cast<float>(frame.robot.latency_ms.value_or(glance.search_ms)),
      .tag_count = static_cast<std::uint8_t>(std::min<int>(glance.tag_count, UINT8_MAX)),
      .is_robots = glance.is_robots};
  if (glance.pose) {
    sample.set_pose(*glance.pose);
    sample.error_px = static_cast<float>(glance.error_px);
  }
  return sample;
}

}  // namespace

Overview::Overview(Timeline timeline) : timeline_(std::move(timeline)) {
  const ResultReader first(timeline_.segments().front().file);
  setups_.emplace_back(0, RecordedSetup::of(first.mcap().attachments()));
}

std::vector<std::string> Overview::cameras() const {
  std::vector<std::string> names = series_.cameras();
  names.insert(names.end(), sketch_.cameras().begin(), sketch_.cameras().end());
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

void Overview::add_to_sketch(const RecordedResult& frame, std::int64_t position_us) {
  if (const std::optional<Glance> glance = glance_at(frame.json))
    sketch_.add(frame.camera, sample_of(frame, *glance, position_us));
}

void Overview::add(const TimedResult& frame) {
  const std::optional<Glance> glance = glance_at(frame.json);
  if (!glance) return marks_.add_loss("a result is damaged");
  series_.add(frame.camera, sample_of(frame, *glance, frame.position_us));
  marks_.add(frame, *glance);
  follow_robot(frame);
  has_latency_ |= frame.robot.latency_ms.has_value();
  read_until_us_ = frame.position_us;
  ++frames_;
}

void Overview::add_setup(std::int64_t position_us, RecordedSetup setup) {
  if (setups_.size() < kMaxSetups && setup != setups_.back().second)
    setups_.emplace_back(position_us, std::move(setup));
}

void Overview::catch_up(TimelineReader& reader) {
  const bool has_split = reader.timeline().segments().size() != timeline_.segments().size();
  timeline_ = reader.timeline();
  progress_ = reader.progress();
  for (const std::string& loss : reader.take_losses()) marks_.add_loss(loss);
  sketch_.drop_until(progress_ == 1 || has_split ? INT64_MAX : read_until_us_);
  if (progress_ == 1) marks_.reach_end();
}

void Overview::follow_robot(const TimedResult& frame) {
  const TimelineClock* last = clocks_.empty() ? nullptr : &clocks_.back().second;
  const bool is_new_clock = !last || last->is_robots != frame.clock.is_robots ||
                            std::abs(last->lead_us - frame.clock.lead_us) >= kMinClockStepUs;
  if (is_new_clock && clocks_.size() < kMaxChanges)
    clocks_.emplace_back(frame.position_us, frame.clock);

  const RobotState& robot = frame.robot;
  const bool is_autonomous = robot.is_autonomous.value_or(false);
  const bool goes_on = std::exchange(was_enabled_, robot.is_enabled.value_or(false)) &&
                       !frame.follows_break && phases_.back().is_autonomous == is_autonomous;
  if (!was_enabled_) return;
  if (goes_on) {
    phases_.back().end_us = frame.position_us;
  } else if (phases_.size() < kMaxChanges) {
    phases_.push_back({frame.position_us, frame.position_us, is_autonomous,
                       robot.match ? label_of(*robot.match) : ""});
  }
}

std::size_t Overview::setup_at(std::int64_t position_us) const {
  std::size_t number = setups_.size() - 1;
  while (number > 0 && setups_[number].first > position_us) --number;
  return number;
}

const RecordedSetup& Overview::setup(std::size_t number) const {
  if (number >= setups_.size()) throw InputError("there is no such layout");
  return setups_[number].second;
}

void Overview::write_summary(JsonWriter& json) const {
  std::vector<std::string> files;
  for (const Segment& segment : timeline_.segments()) files.push_back(segment.file.filename());
  files.erase(std::unique(files.begin(), files.end()), files.end());
  json.key("files").list(files).key("cameras").list(cameras());
  json.key("length_us").integer(timeline_.length_us()).key("frames").integer(frames_);
  json.key("progress").with_decimals(progress_, 4).key("has_latency").boolean(has_latency_);
  json.key("phases").open('[');
  for (const Phase& phase : phases_) {
    json.open('{').key("start_us").integer(phase.start_us).key("end_us").integer(phase.end_us);
    json.key("autonomous").boolean(phase.is_autonomous).key("match").text(phase.match).close('}');
  }
  json.close(']').key("breaks").open('[');
  for (const Segment& segment : std::span(timeline_.segments()).subspan(1)) {
    if (!segment.follows_break) continue;
    json.open('[').integer(segment.start_us - Timeline::kBreakUs).integer(segment.start_us);
    json.close(']');
  }
  json.close(']');
  write_clocks(json);
  write_notes(json);
}

void Overview::write_clocks(JsonWriter& json) const {
  const auto write = [&](std::int64_t position_us, const TimelineClock& clock) {
    json.open('{').key("position_us").integer(position_us).key("lead_us").integer(clock.lead_us);
    json.key("is_robots").boolean(clock.is_robots).close('}');
  };
  json.key("clocks").open('[');
  for (const auto& [position_us, clock] : clocks_) write(position_us, clock);
  for (const Segment& segment : timeline_.segments()) {
    if (segment.start_us > read_until_us_ && segment.follows_break)
      write(segment.start_us, segment.clock);
  }
  json.close(']');
}

void Overview::write_notes(JsonWriter& json) const {
  json.key("notes").open('[');
  for (const std::string& problem : timeline_.problems()) json.text("Left out " + problem + '.');
  if (timeline_.is_unfinished()) {
    json.text(timeline_.segments().back().file.filename().string() +
              " is still being written, or was cut off. You see all that it holds so far.");
  }
  if (marks_.is_full()) {
    json.text("Only the first " + std::to_string(Marks::kMaxOfAKind) +
              " marks of each kind are shown.");
  }
  json.close(']');
}

void Overview::write_plots(JsonWriter& json, const Span& span) const {
  series_.write_plots(json.key("plots"), span);
  series_.write_paths(json.key("paths"), span, kPathBreakUs);
  sketch_.write_plots(json.key("sketched_plots"), span);
  sketch_.write_paths(json.key("sketched_paths"), span,
                      kPathBreakUs + 4 * timeline_.length_us() / kSketchFrames);
  marks_.write(json, span.from_us, span.to_us);
}

}  // namespace tagd
