#include "formats/pixels.h"

namespace tagd {

FrameMemory allocate_on_heap(std::size_t size_bytes) {
  return FrameMemory(new std::uint8_t[size_bytes]);
}

Pixels PixelPool::take(std::int64_t width, std::int64_t height, PixelFormat format) {
  check_frame_size(width, height);
  const std::size_t stride_bytes = bytes_per_row(format, width);
  const FrameMemory memory = take_bytes(stride_bytes * height);
  return {.memory = memory,
          .view = {.data = memory.get(),
                   .width = static_cast<int>(width),
                   .height = static_cast<int>(height),
                   .stride_bytes = stride_bytes,
                   .format = format}};
}

FrameMemory PixelPool::take_bytes(std::size_t size_bytes) {
  const Block block = take_block(size_bytes);
  const auto put_back = [unused = unused_, block](std::uint8_t*) {
    unused->lock()->push_back(block);
  };
  return {block.memory.get(), put_back};
}

PixelPool::Block PixelPool::take_block(std::size_t size_bytes) {
  Block block = {};
  if (const auto unused = unused_->lock(); !unused->empty()) {
    block = std::move(unused->back());
    unused->pop_back();
  }
  return block.size_bytes >= size_bytes ? block : Block{allocate_(size_bytes), size_bytes};
}

}  // namespace tagd
