#include "pipeline/replay.h"

#include "base/clock.h"
#include "pipeline/playlist.h"
#include "pipeline/settings/camera_table.h"

namespace tagd {

void Replay::add(const CameraSettings& camera, PixelPool& pool) {
  tracks_.push_back({camera.files.empty()
                         ? camera.kind->open({camera, camera.values[kCamera.source], pool})
                         : std::make_unique<Playlist>(camera, pool),
                     camera.values.find(kCamera.time_offset_ms)});
}

void Replay::adjust(std::size_t camera, const CameraSettings& settings) {
  tracks_.at(camera).source->adjust(settings);
  tracks_.at(camera).time_offset_ms = settings.values.find(kCamera.time_offset_ms);
}

std::optional<Replay::Item> Replay::next(const OnBadInput& on_bad_input) {
  for (std::size_t camera = 0; camera < tracks_.size(); ++camera) {
    for (Track& track = tracks_[camera]; !track.next && !track.has_ended;) {
      try {
        track.next = track.source->next();
        track.has_ended = !track.next;
        if (track.next && track.time_offset_ms)
          track.next->time += from_ms(*track.time_offset_ms) - track.next->recorded_offset;
      } catch (const InputError& error) {
        on_bad_input(camera, error);
      }
    }
  }
  Track* track = earliest();
  if (track == nullptr) return std::nullopt;
  Frame frame = *std::exchange(track->next, std::nullopt);
  frame.starts_run = std::exchange(run_, frame.run) != frame.run;
  return Item{static_cast<std::size_t>(track - tracks_.data()), std::move(frame)};
}

double Replay::progress() const {
  double sum = 0;
  for (const Track& track : tracks_) sum += track.source->progress();
  return sum / static_cast<double>(tracks_.size());
}

Replay::Track* Replay::earliest() {
  Track* best = nullptr;
  const auto prefer = [&](const auto& is_before) {
    for (Track& track : tracks_) {
      if (track.next && (!best || is_before(*track.next, *best->next))) best = &track;
    }
  };
  prefer([](const Frame& one, const Frame& other) {
    return std::pair(one.run, one.time) < std::pair(other.run, other.time);
  });
  // Not in the same comparison, which would be no order where only some cameras have turns.
  prefer([](const Frame& one, const Frame& other) {
    return one.run == other.run && one.recorded_inputs && other.recorded_inputs &&
           one.recorded_inputs->turn < other.recorded_inputs->turn;
  });
  return best;
}

}  // namespace tagd
