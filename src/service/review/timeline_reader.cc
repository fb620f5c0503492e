#include "service/review/timeline_reader.h"

#include <algorithm>

namespace tagd {
namespace {

constexpr std::int64_t kMaxLatenessUs = std::chrono::microseconds(RunCounter::kMaxLateness).count();

}  // namespace

std::optional<TimedResult> TimelineReader::next() {
  while (!is_at_end_) {
    if (std::optional<RecordedResult> result = next_of_file()) {
      notice_new_run(*result);
      TimedResult frame = {*std::move(result)};
      frame.position_us = segment().position_of(frame.capture_us);
      frame.follows_break = !last_offset_ && segment().follows_break;
      last_capture_us_ = std::max(last_offset_ ? last_capture_us_ : 0, frame.capture_us);
      last_offset_ = frame.offset;
      set_clock(frame);
      return frame;
    }
    file_.reset();
    is_at_end_ = segment_ + 1 == timeline_.segments().size();
    if (is_at_end_) break;
    ++segment_;
    last_offset_.reset();
  }
  return std::nullopt;
}

bool TimelineReader::follow_growth() {
  if (is_at_end_) is_at_end_ = !timeline_.follow_growth();
  return !is_at_end_;
}

const McapMap* TimelineReader::take_new_attachments() {
  const std::int64_t passed = file_->mcap().attachments_passed();
  const bool are_new = std::exchange(attachments_taken_, passed) != passed;
  return are_new ? &file_->mcap().attachments() : nullptr;
}

double TimelineReader::progress() const {
  std::int64_t done_bytes = last_offset_ ? *last_offset_ - segment().begin_offset : 0;
  std::int64_t all_bytes = 0;
  for (const Segment& any : timeline_.segments()) {
    all_bytes += any.end_offset - any.begin_offset;
    if (&any < &segment()) done_bytes += any.end_offset - any.begin_offset;
  }
  return is_at_end_ ? 1 : static_cast<double>(done_bytes) / static_cast<double>(all_bytes);
}

std::optional<RecordedResult> TimelineReader::next_of_file() try {
  if (!file_) {
    file_.emplace(segment().file);
    // After a seek, those at the head of the file may be out of date.
    attachments_taken_ = last_offset_ ? file_->mcap().attachments_passed() : 0;
    if (last_offset_) file_->seek(*last_offset_ + 1);
  }
  std::optional<RecordedResult> frame = file_->next();
  if (const std::string loss = file_->take_loss(); !loss.empty())
    losses_.push_back(segment().file.string() + ": " + loss);
  return frame && frame->offset < segment().end_offset ? std::move(frame) : std::nullopt;
} catch (const InputError& error) {
  losses_.push_back(segment().file.string() + ": " + error.what());
  return std::nullopt;
}

/// A file holds several runs only if it was recorded from a replay.
void TimelineReader::notice_new_run(const RecordedResult& frame) {
  if (!last_offset_ || frame.capture_us >= last_capture_us_ - kMaxLatenessUs) return;
  if (!timeline_.split(segment_, last_capture_us_, frame)) return;
  ++segment_;
  last_offset_.reset();
}

void TimelineReader::set_clock(TimedResult& frame) {
  const bool was_robots = clock_.is_robots;
  if (frame.follows_break) clock_ = segment().clock;
  if (frame.robot.time_us) clock_ = {*frame.robot.time_us - frame.position_us, true};
  frame.clock = clock_;
  const std::int64_t earliest_us = last_time_us_ - (frame.follows_break ? 0 : kMaxLatenessUs);
  if (run_ == 0 || frame.time_us() <= earliest_us || clock_.is_robots != was_robots) ++run_;
  last_time_us_ = frame.time_us();
  frame.run = run_;
}

}  // namespace tagd
