#include "service/review/timeline.h"

#include <algorithm>

#include "pipeline/run_counter.h"
#include "pipeline/source.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

/// Enough to meet each camera.
constexpr int kFramesAtTheStart = 16;
constexpr std::int64_t kBytesAtTheEnd = 256 << 10;

void include(const RecordedResult& frame, Segment& segment) {
  if (frame.robot.time_us && !segment.robot_lead_us)
    segment.robot_lead_us = *frame.robot.time_us - frame.capture_us;
  segment.last_us = std::max(segment.last_us, frame.capture_us);
}

void read_start(ResultReader& reader, Segment& segment, RunCounter& runs, std::int64_t& run) {
  std::optional<RecordedResult> frame = reader.next();
  if (!frame) throw InputError("it holds no whole result of tagd's");
  const auto count = [&] {
    return runs.count(frame->camera, std::chrono::microseconds(frame->capture_us), std::nullopt);
  };
  runs.start_file();
  const std::int64_t run_before = std::exchange(run, count());
  segment.starts_run = run != run_before;
  segment.first_us = frame->capture_us;
  include(*frame, segment);
  for (int i = 1; i < kFramesAtTheStart && (frame = reader.next()); ++i) {
    if (frame->capture_us < segment.first_us - kMaxDisorderUs) return;
    segment.first_us = std::min(segment.first_us, frame->capture_us);
    include(*frame, segment);
  }
}

/// Calls `take` for each of the last few frames.
void read_end(ResultReader& reader, Segment& segment, const auto& take) {
  segment.end_offset = find_mcap_summary(reader.file()).value_or(reader.file().size_bytes());
  bool has_frame = false;
  for (std::int64_t from = segment.end_offset; !has_frame && from > segment.begin_offset;) {
    from = std::max(segment.begin_offset, 2 * from - segment.end_offset - kBytesAtTheEnd);
    reader.seek(from);
    while (const std::optional<RecordedResult> frame = reader.next()) {
      include(*frame, segment);
      take(*frame);
      has_frame = true;
    }
  }
}

std::vector<fs::path> files_of(std::span<const fs::path> inputs,
                               std::vector<std::string>& problems) {
  std::vector<fs::path> files;
  for (const fs::path& input : inputs) {
    try {
      for (const fs::path& file : media_files_at(input)) {
        if (file == input || file.extension() == ".mcap") files.push_back(file);
      }
    } catch (const InputError&) {
      problems.push_back(input.string() + ": the folder has no recording that can be read");
    }
  }
  if (files.size() > Timeline::kMaxSegments)
    throw InputError("more than " + std::to_string(Timeline::kMaxSegments) + " recordings");
  return files;
}

}  // namespace

Timeline::Timeline(std::span<const fs::path> inputs) {
  RunCounter runs;
  std::int64_t run = -1;
  for (const fs::path& file : files_of(inputs, problems_)) {
    try {
      ResultReader reader(file);
      Segment segment = {file};
      read_start(reader, segment, runs, run);
      read_end(reader, segment, [&](const RecordedResult& frame) {
        run = runs.count(frame.camera, std::chrono::microseconds(frame.capture_us), std::nullopt);
      });
      is_unfinished_ = !is_mcap_finished(reader.file());
      segments_.push_back(std::move(segment));
    } catch (const InputError& error) {
      problems_.push_back(file.string() + ": " + error.what());
    }
  }
  if (segments_.empty())
    throw InputError(problems_.empty() ? "there is no recording there" : problems_.front());
  lay_out();
}

std::size_t Timeline::segment_at(std::int64_t position_us) const {
  const auto after = std::ranges::upper_bound(segments_, position_us, {}, &Segment::start_us);
  return std::max<std::ptrdiff_t>(after - segments_.begin() - 1, 0);
}

bool Timeline::follow_growth() try {
  Segment& last = segments_.back();
  if (!is_unfinished_ || InputFile(last.file).size_bytes() == last.end_offset) return false;
  ResultReader reader(last.file);
  read_end(reader, last, [](const RecordedResult&) {});
  is_unfinished_ = !is_mcap_finished(reader.file());
  return true;
} catch (const InputError&) {
  is_unfinished_ = false;  // It has been deleted.
  return false;
}

bool Timeline::split(std::size_t segment, std::int64_t last_us, const RecordedResult& first) try {
  if (segments_.size() == kMaxSegments) return false;
  Segment& before = segments_.at(segment);
  Segment after = {.file = before.file,
                   .begin_offset = first.offset,
                   .first_us = first.capture_us,
                   .starts_run = true};
  include(first, after);
  ResultReader reader(before.file);
  read_end(reader, after, [](const RecordedResult&) {});
  before.end_offset = first.offset;
  before.last_us = last_us;
  segments_.insert(segments_.begin() + static_cast<std::ptrdiff_t>(segment) + 1, after);
  lay_out();
  return true;
} catch (const InputError&) {
  return false;
}

void Timeline::lay_out() {
  const Segment* before = nullptr;
  std::int64_t run_start_us = 0;
  for (Segment& segment : segments_) {
    const std::int64_t gap_us = before ? segment.first_us - before->last_us : 0;
    segment.follows_break = segment.starts_run || gap_us > kBreakUs;
    if (before) {
      const std::int64_t start_us = before->end_us() + (segment.follows_break ? kBreakUs : gap_us);
      segment.start_us = std::max(start_us, before->start_us);
    }
    if (segment.starts_run) run_start_us = segment.first_us;
    segment.clock = {segment.first_us - run_start_us - segment.start_us, false};
    before = &segment;
  }
  // Frames from before the robot was connected take its clock from those that follow.
  TimelineClock later;
  for (auto segment = segments_.rbegin(); segment != segments_.rend(); ++segment) {
    if (segment->robot_lead_us)
      later = {*segment->robot_lead_us + segment->first_us - segment->start_us, true};
    if (later.is_robots) segment->clock = later;
    if (segment->follows_break) later = {};
  }
}

}  // namespace tagd
