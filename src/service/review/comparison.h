#pragma once

#include <deque>

#include "pipeline/frame_processor.h"
#include "pipeline/replay.h"
#include "service/review/series.h"
#include "service/review/timeline.h"

namespace tagd {

/// Replays recordings with other settings, as `tagd detect --config` does.
class Comparison {
 public:
  struct Result {
    std::string camera;
    PlotSample sample;
  };

  /// The settings' cameras must play the recordings. Throws InputError or GpuError.
  explicit Comparison(Settings settings);

  [[nodiscard]] const std::filesystem::path& settings_file() const { return settings_.file; }

  /// Nothing at the end. Throws GpuError.
  std::optional<Result> next(const Timeline& timeline);

  /// Why the first frame that had to be passed over was.
  [[nodiscard]] const std::string& problem() const { return problem_; }

  /// From 0 to 1.
  [[nodiscard]] double progress() const { return replay_.progress(); }

 private:
  std::int64_t position_of(const Frame& frame, const Timeline& timeline);
  void note(const std::string& problem);

  const Settings settings_;
  Fusion fusion_;
  std::deque<FrameProcessor> processors_;
  Replay replay_;
  std::optional<std::size_t> segment_;  ///< Of the latest frame.
  std::string problem_;
};

}  // namespace tagd
