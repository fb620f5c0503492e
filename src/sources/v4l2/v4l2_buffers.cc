#include "sources/v4l2/v4l2_buffers.h"

#include <cerrno>

#include "formats/raw_pixels.h"
#include "pipeline/source.h"

namespace tagd {
namespace {

/// One is being read, one is being filled, and two bridge a late wake-up.
constexpr std::uint32_t kBufferCount = 4;

}  // namespace

BufferCall::BufferCall(v4l2_buf_type type, v4l2_memory memory, std::uint32_t index) {
  buffer_.type = type;
  buffer_.memory = memory;
  buffer_.index = index;
}

int BufferCall::send(VideoDevice& device, unsigned long request) {
  if (is_multi_planar()) {
    buffer_.m.planes = planes_.data();
    buffer_.length = planes_.size();
  }
  return device.ioctl(request, &buffer_);
}

void BufferCall::lend(std::span<std::uint8_t> memory) {
  planes_[0].m.userptr = buffer_.m.userptr = reinterpret_cast<std::uintptr_t>(memory.data());
  planes_[0].length = buffer_.length = memory.size();
}

v4l2_plane BufferCall::first_plane() const {
  if (is_multi_planar()) return planes_[0];
  v4l2_plane plane = {};
  plane.bytesused = buffer_.bytesused;
  plane.length = buffer_.length;
  plane.m.mem_offset = buffer_.m.offset;
  return plane;
}

V4l2Buffers::V4l2Buffers(VideoDevice& device, v4l2_buf_type type, const CameraImage& layout,
                         PixelPool& pool)
    : device_(device), type_(type), layout_(layout), pool_(pool) {
  if (needs_no_copy(layout)) {
    // A driver may know nothing of lent memory, or need it to be contiguous.
    if (set_up(V4L2_MEMORY_USERPTR) == 0) return;
    std::uint32_t none = 0;
    std::ignore = request(none);
  }
  check_video_call(set_up(V4L2_MEMORY_MMAP), "get buffers");
}

V4l2Buffers::~V4l2Buffers() {
  // The driver must be done with the pool's memory. If the call fails, the camera is gone.
  v4l2_buf_type type = type_;
  if (memory_ == V4L2_MEMORY_USERPTR) device_.ioctl(VIDIOC_STREAMOFF, &type);
}

std::optional<BufferCall> V4l2Buffers::dequeue() {
  BufferCall buffer(type_, memory_, 0);
  const int error = buffer.send(device_, VIDIOC_DQBUF);
  if (error == EAGAIN) return std::nullopt;
  check_video_call(error, "read a frame");
  if (buffer->index >= slots_.size()) throw CameraError("its driver gave an unknown buffer");
  return buffer;
}

void V4l2Buffers::enqueue(std::uint32_t index) {
  check_video_call(try_enqueue(index), "read a frame");
}

bool V4l2Buffers::is_sound(const BufferCall& filled) const {
  const v4l2_plane plane = filled.first_plane();
  return (filled->flags & V4L2_BUF_FLAG_ERROR) == 0 &&
         plane.bytesused <= slots_[filled->index].size_bytes && plane.bytesused > plane.data_offset;
}

std::shared_ptr<FrameBuffer> V4l2Buffers::take_picture(const BufferCall& filled) {
  Slot& slot = slots_[filled->index];
  const v4l2_plane plane = filled.first_plane();
  if (slot.lent && plane.data_offset == 0 &&
      plane.bytesused >= layout_.stride_bytes * layout_.height) {
    return std::make_shared<FrameBuffer>(adopt_rows(layout_, std::move(slot.lent)));
  }
  CameraImage image = layout_;
  image.bytes = std::span(slot.lent ? slot.lent.get() : slot.mapped.get(), plane.bytesused)
                    .subspan(plane.data_offset);
  return std::make_shared<FrameBuffer>(image, pool_);
}

/// Returns 0 or the errno.
int V4l2Buffers::set_up(v4l2_memory memory) {
  memory_ = memory;
  slots_.clear();
  std::uint32_t count = kBufferCount;
  int error = request(count);
  for (std::uint32_t index = 0; error == 0 && index < count; ++index) {
    BufferCall buffer(type_, memory_, index);
    error = buffer.send(device_, VIDIOC_QUERYBUF);
    if (error != 0) break;
    const v4l2_plane plane = buffer.first_plane();
    slots_.push_back(
        {plane.length,
         memory == V4L2_MEMORY_MMAP ? device_.map(plane.m.mem_offset, plane.length) : nullptr,
         nullptr});
    error = try_enqueue(index);
  }
  return error;
}

int V4l2Buffers::try_enqueue(std::uint32_t index) {
  BufferCall buffer(type_, memory_, index);
  if (memory_ == V4L2_MEMORY_USERPTR) {
    Slot& slot = slots_[index];
    if (!slot.lent) slot.lent = pool_.take_bytes(slot.size_bytes);
    buffer.lend({slot.lent.get(), slot.size_bytes});
  }
  return buffer.send(device_, VIDIOC_QBUF);
}

/// Sets `count` to how many the driver gives.
int V4l2Buffers::request(std::uint32_t& count) {
  v4l2_requestbuffers wanted = {};
  wanted.count = count;
  wanted.type = type_;
  wanted.memory = memory_;
  const int error = device_.ioctl(VIDIOC_REQBUFS, &wanted);
  count = wanted.count;
  return error;
}

}  // namespace tagd
