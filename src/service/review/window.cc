#include "service/review/window.h"

#include <algorithm>

namespace tagd {
namespace {

constexpr std::int64_t kMinStepBytes = 256 << 10;

}  // namespace

ResultReader& OpenFiles::of(const Segment& segment) try {
  const auto open = readers_.find(segment.file);
  if (open != readers_.end() && open->second.file().size_bytes() >= segment.end_offset)
    return open->second;
  readers_.erase(segment.file);
  if (readers_.size() == kMaxFiles) readers_.clear();
  return readers_.try_emplace(segment.file, segment.file).first->second;
} catch (const InputError& error) {
  throw InputError(segment.file.filename().string() + ": " + error.what());
}

Window::Window(const Timeline& timeline, OpenFiles& files, std::int64_t position_us)
    : segments_(timeline.segments()), files_(files), back_{timeline.segment_at(position_us)} {
  const Segment& segment = segments_[back_.segment];
  ResultReader& reader = files_.of(segment);
  std::int64_t before = segment.begin_offset;
  for (std::int64_t after = segment.end_offset; after - before > kMinStepBytes;) {
    const std::int64_t middle = before + (after - before) / 2;
    reader.seek(middle);
    const std::optional<RecordedResult> frame = reader.next();
    const bool is_before =
        frame && frame->offset < after && segment.position_of(frame->capture_us) < position_us;
    (is_before ? before : after) = is_before ? frame->offset : middle;
  }
  back_.offset = before;
  forward_ = back_;
}

std::int64_t Window::Edge::step_bytes() const { return std::max(kMinStepBytes, read_bytes / 2); }

bool Window::widen_back() {
  if (back_.offset == segments_[back_.segment].begin_offset) {
    if (back_.segment == 0) return false;
    back_.offset = segments_[--back_.segment].end_offset;
  }
  if (back_.read_bytes >= kMaxBytes) return false;
  const std::int64_t to = back_.offset;
  back_.offset = std::max(to - back_.step_bytes(), segments_[back_.segment].begin_offset);
  back_.read_bytes += to - back_.offset;
  std::vector<PlacedResult> frames = read(back_.segment, back_.offset, to);
  std::move(frames.rbegin(), frames.rend(), std::front_inserter(frames_));
  return true;
}

bool Window::widen_forward() {
  if (forward_.offset == segments_[forward_.segment].end_offset) {
    if (forward_.segment + 1 == segments_.size()) return false;
    forward_.offset = segments_[++forward_.segment].begin_offset;
  }
  if (forward_.read_bytes >= kMaxBytes) return false;
  const std::int64_t from = forward_.offset;
  forward_.offset = std::min(from + forward_.step_bytes(), segments_[forward_.segment].end_offset);
  forward_.read_bytes += forward_.offset - from;
  std::ranges::move(read(forward_.segment, from, forward_.offset), std::back_inserter(frames_));
  return true;
}

void Window::cover(std::int64_t position_us) {
  while (frames_.empty() || frames_.back().position_us < position_us + kMaxDisorderUs) {
    if (!widen_forward()) break;
  }
  while (frames_.empty() || frames_.front().position_us > position_us - kMaxDisorderUs) {
    if (!widen_back()) break;
  }
}

std::vector<PlacedResult> Window::read(std::size_t segment, std::int64_t from, std::int64_t to) {
  std::vector<PlacedResult> frames;
  ResultReader& reader = files_.of(segments_[segment]);
  reader.seek(from);
  for (std::optional<RecordedResult> frame; (frame = reader.next()) && frame->offset < to;) {
    const std::int64_t position_us = segments_[segment].position_of(frame->capture_us);
    frames.push_back({*std::move(frame), segment, position_us});
  }
  return frames;
}

}  // namespace tagd
