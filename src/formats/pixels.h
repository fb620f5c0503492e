#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tagd/frame.h"

namespace tagd {

/// A frame that owns its pixels, without padding. Those of an image or a video are grey.
struct Frame {
  FrameMemory memory;
  FrameView view;
  std::string origin = {};              ///< The file or the camera that it came from.
  std::int64_t index = 0;               ///< Within its origin, from 0.
  std::chrono::nanoseconds time = {};   ///< On its origin's clock, which in a file starts at 0.
  std::string topic = {};               ///< In a recording, whose number and time it keeps.
  std::vector<std::uint8_t> jpeg = {};  ///< What a camera sent, if that was a JPEG.
  std::chrono::nanoseconds decode_time = {};  ///< Of that JPEG.
  std::string pose_inputs = {};               ///< As recorded with it.

  [[nodiscard]] std::span<std::uint8_t> bytes() const {
    return {memory.get(), view.stride_bytes * view.height};
  }
};

/// Usually Detector::allocate_frame.
using FrameAllocator = std::function<FrameMemory(std::size_t size_bytes)>;

FrameMemory allocate_on_heap(std::size_t size_bytes);

/// Hands out frames, and takes their memory back when they die, on any thread and even after the
/// pool. It never holds more blocks than there were frames alive at once.
class FramePool {
 public:
  explicit FramePool(FrameAllocator allocate = allocate_on_heap);

  /// A frame with unset pixels. Throws InputError for a size outside the limits, before it takes
  /// any memory.
  Frame take(std::int64_t width, std::int64_t height, PixelFormat format = PixelFormat::kGray8);

 private:
  class Shelf;
  FrameAllocator allocate_;
  std::shared_ptr<Shelf> shelf_;
};

}  // namespace tagd
