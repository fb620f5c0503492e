#include "formats/pixels.h"

#include <mutex>
#include <utility>
#include <vector>

namespace tagd {
namespace {

struct Block {
  FrameMemory memory;
  std::size_t size_bytes = 0;
};

}  // namespace

/// The blocks that no frame uses.
class FramePool::Shelf {
 public:
  /// An empty block if there is none.
  Block take() {
    const std::lock_guard lock(mutex_);
    if (blocks_.empty()) return {};
    Block block = std::move(blocks_.back());
    blocks_.pop_back();
    return block;
  }

  void put(Block block) {
    const std::lock_guard lock(mutex_);
    blocks_.push_back(std::move(block));
  }

 private:
  std::mutex mutex_;
  std::vector<Block> blocks_;
};

FrameMemory allocate_on_heap(std::size_t size_bytes) {
  return FrameMemory(new std::uint8_t[size_bytes]);
}

FramePool::FramePool(FrameAllocator allocate)
    : allocate_(std::move(allocate)), shelf_(std::make_shared<Shelf>()) {}

Frame FramePool::take(std::int64_t width, std::int64_t height, PixelFormat format) {
  check_frame_size(width, height);
  const std::size_t stride_bytes = width * bytes_per_pixel(format);
  const std::size_t size_bytes = stride_bytes * height;

  Block block = shelf_->take();
  if (block.size_bytes < size_bytes) block = {allocate_(size_bytes), size_bytes};
  std::uint8_t* pixels = block.memory.get();
  const auto put_back = [shelf = shelf_, block](std::uint8_t*) { shelf->put(block); };
  return {.memory = FrameMemory(pixels, put_back),
          .view = {.data = pixels,
                   .width = static_cast<int>(width),
                   .height = static_cast<int>(height),
                   .stride_bytes = stride_bytes,
                   .format = format}};
}

}  // namespace tagd
