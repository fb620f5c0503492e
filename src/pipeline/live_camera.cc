#include "pipeline/live_camera.h"

#include <algorithm>
#include <numeric>

#include "base/bytes.h"
#include "base/clock.h"
#include "detect/core/gray_copy.h"
#include "pipeline/settings/camera_table.h"

namespace tagd {

namespace {

using std::chrono::milliseconds;
using std::chrono::nanoseconds;

/// Of a JPEG only the scan, since a header may count frames and padding may be anything.
std::string_view content_of(const FrameBuffer& buffer, PixelPool& pool) {
  if (buffer.jpeg().empty()) return as_text(buffer.on_host(pool).bytes());
  std::string_view scan = as_text(buffer.jpeg());
  scan.remove_prefix(std::min(scan.find("\xff\xda"), scan.size()));
  return scan.substr(0, scan.rfind("\xff\xd9"));
}

constexpr int kFailuresBeforeLastResort = 3;
constexpr int kFramesOfPatience = 3;

/// As behind a lens cap in the dark, where all of the sensor's noise is rounded away.
bool is_blank(const FrameView& frame) {
  constexpr std::int64_t kMaxMeanDeviation = 2;
  std::vector<std::uint8_t> levels(static_cast<std::size_t>(frame.width) * frame.height);
  copy_as_gray(frame, levels.data());
  const std::int64_t mean =
      std::reduce(levels.begin(), levels.end(), std::int64_t{0}) / std::ssize(levels);
  std::int64_t deviation = 0;
  for (const int level : levels) deviation += std::abs(level - mean);
  return deviation <= kMaxMeanDeviation * std::ssize(levels);
}

}  // namespace

std::optional<Frame> LiveCamera::grab(const std::shared_ptr<const CameraSettings>& camera) {
  log_.catch_up();
  follow(camera);
  // All goes by the time of asking, so that a pause of tagd itself is not blamed on the camera.
  const nanoseconds asked = monotonic_now();
  std::optional<Frame> frame = next_counted();
  if (!frame) {
    check_is_not_hung(asked);
    return std::nullopt;
  }
  if (last_frame_) last_interval_ = monotonic_now() - *last_frame_;
  last_frame_ = monotonic_now();
  if (is_frozen(*frame)) {
    monitor_.count_drops({.frozen = 1});
    first_repeat_ = first_repeat_.value_or(asked);
    if (asked - *first_repeat_ < milliseconds(camera->values[kLiveCamera.frozen_after_ms]))
      return {};
    throw CameraError("it is frozen: the same picture comes again and again");
  }
  first_repeat_.reset();
  check_lens_suits(*frame);
  report_streaming();
  failures_ = 0;
  frame->origin = camera->name;
  frame->time += from_ms(camera->values[kCamera.time_offset_ms]);
  return frame;
}

void LiveCamera::give_up(const CameraError& error) {
  std::string problem = error.what();
  failures_ = std::min(failures_ + 1, kFailuresBeforeLastResort);
  if (failures_ == kFailuresBeforeLastResort && !camera_->kind->last_resort.empty())
    problem.append("; ").append(camera_->kind->last_resort);
  if (monitor_.set_state(CameraState::kDown, problem))
    log_.write(LogLevel::kError, "down: " + problem);
  source_.reset();  // After the report, since closing can be slow.
}

void LiveCamera::follow(const std::shared_ptr<const CameraSettings>& camera) {
  if (!camera_) camera_ = camera;
  if (!source_) {
    source_ = camera_->kind->open({*camera_, camera_->values[kCamera.source], pool_});
    opened_ = monotonic_now();
    last_frame_ = last_interval_ = first_repeat_ = std::nullopt;
    saw_corrupt_ = false;
  }
  if (camera_ != camera) source_->adjust(*(camera_ = camera));
}

/// With its number.
std::optional<Frame> LiveCamera::next_counted() {
  std::optional<Frame> frame;
  Drops drops;
  try {
    frame = source_->next();
    if (frame) check_jpeg_(*frame);
  } catch (const InputError& error) {
    frame.reset();
    ++drops.corrupt;
    corruption_log_.write(LogLevel::kDebug, error.what());
  }
  drops += source_->take_drops();
  const std::int64_t index = monitor_.count_frames_in(drops.total() + (frame ? 1 : 0));
  monitor_.count_drops(drops);
  saw_corrupt_ = !frame && (saw_corrupt_ || drops.corrupt > 0);
  if (frame) frame->index = index;
  return frame;
}

/// A sensor's noise makes real frames differ within a few bytes, so this costs next to nothing.
bool LiveCamera::is_frozen(const Frame& frame) try {
  const auto last = std::exchange(last_picture_, frame.buffer);
  if (camera_->values[kLiveCamera.frozen_after_ms] == 0 || frame.buffer->on_device() || !last ||
      content_of(*last, pool_) != content_of(*frame.buffer, pool_)) {
    is_blank_.reset();
    return false;
  }
  if (!is_blank_) is_blank_ = is_blank(frame.buffer->on_host(pool_).view);
  return !*is_blank_;
} catch (const InputError&) {
  return true;
}

/// Unless the settings say how long, a slow source is not a hung one.
nanoseconds LiveCamera::patience() const {
  const nanoseconds usual = hung_after(*camera_);
  const nanoseconds stated = source_->facts().frame_time;
  const nanoseconds at_start =
      std::max<nanoseconds>({usual, camera_->kind->start_time, kFramesOfPatience * stated});
  if (!last_frame_) return at_start;
  if (camera_->values.origin(kLiveCamera.hung_after_ms) != Origin::kImplied) return usual;
  if (!last_interval_) return at_start;  // It may be slower than it states.
  return std::max(usual, kFramesOfPatience * std::max(stated, *last_interval_));
}

void LiveCamera::check_lens_suits(const Frame& frame) try {
  if (!camera_->calibration) return;
  const auto [width, height] = frame.buffer->size(pool_);
  lens_for_frame(camera_->calibration->lens, width, height);
} catch (const InputError& error) {
  last_picture_ = {};  // Or a still scene would next be blamed as frozen.
  monitor_.count_drops({.corrupt = 1});
  throw CameraError(error.what());
}

void LiveCamera::check_is_not_hung(nanoseconds asked) const {
  if (asked <= last_frame_.value_or(opened_) + patience()) return;
  if (const std::string cause = source_->why_silent(); !cause.empty()) throw CameraError(cause);
  throw CameraError(saw_corrupt_ ? "it sends only corrupt frames; check its cable"
                                 : "it is open, but sends no frames");
}

void LiveCamera::report_streaming() {
  CameraFacts facts = source_->facts();
  if (is_blank_ == true)
    facts.warnings.emplace_back("it sees nothing at all; is its lens covered?");
  if (facts != reported_facts_) {
    for (const std::string& warning : facts.warnings) {
      if (std::ranges::count(reported_facts_.warnings, warning) > 0) continue;
      log_.write(LogLevel::kWarning, warning);
    }
    monitor_.set_facts(reported_facts_ = facts);
  }
  if (monitor_.set_state(CameraState::kStreaming)) {
    log_.write(LogLevel::kInfo, "streaming " + facts.mode);
  }
}

milliseconds hung_after(const CameraSettings& camera) {
  return milliseconds(camera.values.find(kLiveCamera.hung_after_ms).value_or(kUsualHungAfterMs));
}

}  // namespace tagd
