#include "formats/pixels.h"

namespace tagd {

FrameMemory allocate_on_heap(std::size_t size_bytes) {
  return FrameMemory(new std::uint8_t[size_bytes]);
}

std::string out_of_memory_for(std::int64_t width, std::int64_t height) {
  return "out of memory for a frame of " + std::to_string(width) + " x " + std::to_string(height) +
         " pixels";
}

Pixels PixelPool::take(std::int64_t width, std::int64_t height, PixelFormat format) try {
  check_frame_size(width, height);
  const std::size_t stride_bytes = bytes_per_row(format, width);
  const FrameMemory memory = take_bytes(stride_bytes * height);
  return {.memory = memory,
          .view = {.data = memory.get(),
                   .width = static_cast<int>(width),
                   .height = static_cast<int>(height),
                   .stride_bytes = stride_bytes,
                   .format = format}};
} catch (const std::bad_alloc&) {
  throw InputError(out_of_memory_for(width, height));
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
