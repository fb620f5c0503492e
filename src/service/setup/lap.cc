#include "service/setup/lap.h"

#include <algorithm>

#include "base/clock.h"
#include "outputs/recording/record_table.h"
#include "outputs/recording/recording_folder.h"

namespace tagd {
namespace {

constexpr std::chrono::milliseconds kSizeCheckInterval{250};

}  // namespace

std::int64_t lap_bytes_in(const std::filesystem::path& folder) {
  std::int64_t bytes = 0;
  for (const StoredRecording& file : recordings_in(folder)) bytes += file.size_bytes;
  return bytes;
}

void Lap::start(Settings settings, const std::filesystem::path& folder) {
  stop();
  settings.values = {};
  settings.values.set(kRecord.folder, folder);
  settings.values.set(kRecord.max_total_mb, 2 * kMaxBytes / 1e6);  // So its start is never deleted.
  const OutputKind& kind = *std::ranges::find(output_kinds(), kRecord.rows, &OutputKind::rows);
  kind.complete(settings);
  const std::shared_ptr<Output> recorder = kind.open(settings, unused_inputs_).front();
  recorder->notify(SettingsApplied{settings, kind.rows});

  recording_.replace({recorder, monotonic_now()});
  is_on_ = true;
  thread_ = std::jthread([this, folder](const std::stop_token& stop) {
    const std::chrono::nanoseconds last = monotonic_now() + kLongest;
    while (!stop.stop_requested() && monotonic_now() < last && lap_bytes_in(folder) < kMaxBytes)
      sleep_until(monotonic_now() + kSizeCheckInterval, stop);
    end();
  });
}

void Lap::notify(const RobotInput& input) {
  const auto* sample = std::get_if<OdometrySample>(&input);
  if (sample == nullptr || !is_on_) return;
  const auto recording = recording_.lock();
  if (!recording->recorder) return;
  recording->recorder->notify(*sample);
  ++recording->progress.odometry_samples;
}

Lap::Progress Lap::progress() const {
  const auto recording = recording_.lock();
  Progress progress = recording->progress;
  if (!recording->recorder) return progress;
  progress.is_recording = true;
  progress.seconds = to_ms(monotonic_now() - recording->start_time) / 1e3;
  progress.problem = recording->recorder->status().value_or(OutputStatus()).problem;
  return progress;
}

/// All cameras share the intervals, so that the frames which are kept are of the same moments.
void Lap::record(const Publication& publication) {
  std::shared_ptr<Output> recorder;
  {
    const auto recording = recording_.lock();
    const std::int64_t interval = publication.frame.time / kFrameInterval;
    std::int64_t& last = recording->last_intervals[publication.report.source];
    if (!recording->recorder || std::exchange(last, interval) == interval) return;
    recorder = recording->recorder;
    ++recording->progress.frames;
    if (!publication.report.result.detections.empty()) ++recording->progress.frames_with_tags;
  }
  recorder->publish(publication);
}

void Lap::end() {
  is_on_ = false;
  recording_.copy().recorder->close();
  Progress last = progress();
  last.is_recording = false;
  recording_.replace({.recorder = nullptr, .progress = last});
}

}  // namespace tagd
