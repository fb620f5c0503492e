#pragma once

#include <atomic>

#include "formats/result/frame_report.h"
#include "pipeline/frame.h"

namespace tagd {

/// Takes a frame from wherever its pixels are to its tags, and times that. A JPEG is decoded on the
/// GPU if it can be. libjpeg has the last word on any that the GPU refuses, so both back ends take
/// the same frames.
class FrameSearch {
 public:
  /// Throws InputError or GpuError.
  explicit FrameSearch(const DetectorOptions& options)
      : detector_(options), pool_(std::bind_front(&Detector::allocate_frame, &detector_)) {}

  /// Decodes a JPEG that would be decoded on the host anyway, and any that follows a damaged one.
  /// Any thread may call it, so as to work ahead of the search. Throws BadFrame.
  void decode_ahead(const Frame& frame);

  /// Throws BadFrame.
  FrameSize size_of(const Frame& frame);

  /// Sets the report's tags, its decoder, and the median times of that many runs. Throws BadFrame
  /// or GpuError.
  void search(const Frame& frame, int repeat, FrameReport& report);

  /// Its pixels are read in place. Any thread may take from it.
  PixelPool& pool() { return pool_; }

  Detector& detector() { return detector_; }
  [[nodiscard]] const Detector& detector() const { return detector_; }

 private:
  struct Run {
    const DetectionResult* result;
    double decode_ms;
    double total_ms;
  };

  [[nodiscard]] bool is_for_gpu(const FrameBuffer& buffer) const;
  std::optional<Run> run_on_jpeg(const FrameBuffer& buffer);
  Run run_on_pixels(const Frame& frame, bool decodes_again);

  Detector detector_;
  PixelPool pool_;
  std::atomic<bool> was_last_refused_ = false;
};

}  // namespace tagd
