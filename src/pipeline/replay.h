#pragma once

#include <functional>
#include <vector>

#include "pipeline/source.h"

namespace tagd {

/// Hands out the frames of cameras that are not live in one order, which depends on the frames
/// alone: run by run, by their recorded turns, or without those by their times.
class Replay {
 public:
  struct Item {
    std::size_t camera;  ///< Counted in the order of `add`.
    Frame frame;
  };

  using OnBadInput = std::function<void(std::size_t camera, const InputError& error)>;

  /// The pool must outlive the replay. Throws InputError if the source cannot be opened.
  void add(const CameraSettings& camera, PixelPool& pool);

  /// The next frame that can be read, or nothing at the end. What cannot be read on the way to it
  /// is reported, and passed over.
  std::optional<Item> next(const OnBadInput& on_bad_input);

  void adjust(std::size_t camera, const CameraSettings& settings);

  /// Whether `next` has found that this camera has no more.
  [[nodiscard]] bool has_ended(std::size_t camera) const { return tracks_.at(camera).has_ended; }

  /// From 0 to 1.
  [[nodiscard]] double progress() const;

 private:
  struct Track {
    std::unique_ptr<Source> source;
    std::optional<double> time_offset_ms;
    std::optional<Frame> next = {};
    bool has_ended = false;
  };

  Track* earliest();

  std::vector<Track> tracks_;
  std::optional<std::int64_t> run_;
};

}  // namespace tagd
