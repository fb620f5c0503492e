#include "pipeline/live_camera.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/clock.h"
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

}  // namespace

std::optional<Frame> LiveCamera::grab(const std::shared_ptr<const CameraSettings>& camera) {
  follow(camera);
  // All goes by the time of asking, so that a pause of tagd itself is not blamed on the camera.
  const nanoseconds asked = monotonic_now();
  std::optional<Frame> frame = next_counted();
  if (!frame) {
    check_is_not_hung(asked);
    return std::nullopt;
  }
  last_frame_ = monotonic_now();
  if (repeats_last(*frame)) {
    monitor_.count_drops({.frozen = 1});
    first_repeat_ = first_repeat_.value_or(asked);
    if (asked - *first_repeat_ < milliseconds(camera->values[kLiveCamera.frozen_after_ms]))
      return {};
    throw CameraError("it is frozen, or sees nothing: the same picture comes again and again");
  }
  first_repeat_.reset();
  check_lens_suits(*frame);
  report_streaming();
  frame->origin = camera->name;
  frame->time += from_ms(camera->values[kLiveCamera.time_offset_ms]);
  return frame;
}

void LiveCamera::give_up(const CameraError& error) {
  if (monitor_.set_state(CameraState::kDown, error.what())) {
    log_.write(LogLevel::kError, std::string("down: ") + error.what());
  }
  source_.reset();  // After the report, since closing can be slow.
}

void LiveCamera::follow(const std::shared_ptr<const CameraSettings>& camera) {
  if (!camera_) camera_ = camera;
  if (!source_) {
    source_ = camera_->kind->open({*camera_, camera_->values[kCamera.source], pool_});
    opened_ = monotonic_now();
    last_frame_ = first_repeat_ = std::nullopt;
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
bool LiveCamera::repeats_last(const Frame& frame) {
  if (camera_->values[kLiveCamera.frozen_after_ms] == 0 || frame.buffer->on_device()) return false;
  const auto last = std::exchange(last_picture_, frame.buffer);
  return last && content_of(*last, pool_) == content_of(*frame.buffer, pool_);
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
  const milliseconds patience = hung_after(*camera_);
  const nanoseconds deadline = last_frame_
                                   ? *last_frame_ + patience
                                   : opened_ + std::max(camera_->kind->start_time, patience);
  if (asked <= deadline) return;
  throw CameraError(saw_corrupt_ ? "it sends only corrupt frames; check its cable"
                                 : "it is open, but sends no frames");
}

void LiveCamera::report_streaming() {
  const CameraFacts& facts = source_->facts();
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
