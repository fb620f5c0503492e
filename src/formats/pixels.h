#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/guarded.h"
#include "tagd/frame.h"

namespace tagd {

struct FrameSize {
  int width = 0;
  int height = 0;

  bool operator==(const FrameSize&) const = default;
};

/// Pixels on the host, without padding, and a share in their memory.
struct Pixels {
  FrameMemory memory;
  FrameView view;

  [[nodiscard]] std::span<std::uint8_t> bytes() const {
    return {memory.get(), view.stride_bytes * view.height};
  }
};

/// Usually Detector::allocate_frame.
using PixelAllocator = std::function<FrameMemory(std::size_t size_bytes)>;

FrameMemory allocate_on_heap(std::size_t size_bytes);

/// The words for a frame that there is no memory for.
std::string out_of_memory_for(std::int64_t width, std::int64_t height);

/// Hands out pixels, and takes their memory back when they die, on any thread and even after the
/// pool. It never holds more blocks than there were pictures alive at once.
class PixelPool {
 public:
  explicit PixelPool(PixelAllocator allocate = allocate_on_heap) : allocate_(std::move(allocate)) {}

  /// They are unset. Throws InputError for a size outside the limits, before it takes any memory,
  /// and if there is too little of that.
  Pixels take(std::int64_t width, std::int64_t height, PixelFormat format = PixelFormat::kGray8);

  /// For a driver to fill.
  FrameMemory take_bytes(std::size_t size_bytes);

 private:
  struct Block {
    FrameMemory memory;
    std::size_t size_bytes;
  };
  using Blocks = Guarded<std::vector<Block>>;

  Block take_block(std::size_t size_bytes);

  PixelAllocator allocate_;
  std::shared_ptr<Blocks> unused_ = std::make_shared<Blocks>();
};

}  // namespace tagd
