#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "tagd/frame.h"

namespace tagd {

/// A grey frame that owns its pixels: kGray8 or kGray16, without padding.
struct Frame {
  FrameMemory memory;
  FrameView view;
  std::string origin = {};             ///< The file or the camera that it came from.
  std::int64_t index = 0;              ///< Within its origin, from 0.
  std::chrono::nanoseconds time = {};  ///< On its origin's clock, which in a file starts at 0.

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
