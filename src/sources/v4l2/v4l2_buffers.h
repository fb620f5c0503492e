#pragma once

#include <linux/videodev2.h>

#include <array>
#include <vector>

#include "pipeline/frame.h"
#include "sources/v4l2/video_device.h"

namespace tagd {

/// A v4l2_buffer with room for its planes. tagd reads only the first, which has the luma.
class BufferCall {
 public:
  BufferCall(v4l2_buf_type type, v4l2_memory memory, std::uint32_t index);

  /// Returns 0 or the errno.
  int send(VideoDevice& device, unsigned long request);

  void lend(std::span<std::uint8_t> memory);

  const v4l2_buffer* operator->() const { return &buffer_; }
  [[nodiscard]] v4l2_plane first_plane() const;

 private:
  [[nodiscard]] bool is_multi_planar() const { return V4L2_TYPE_IS_MULTIPLANAR(buffer_.type); }

  v4l2_buffer buffer_ = {};
  std::array<v4l2_plane, VIDEO_MAX_PLANES> planes_ = {};
};

/// The memory that a camera's driver fills. Where it can, the driver is lent the pool's, which the
/// detector then reads in place. Otherwise its own is mapped, and each picture is copied out.
class V4l2Buffers {
 public:
  /// Queues them all. The device and the pool must outlive it. Throws CameraError.
  V4l2Buffers(VideoDevice& device, v4l2_buf_type type, const CameraImage& layout, PixelPool& pool);
  V4l2Buffers(const V4l2Buffers&) = delete;
  V4l2Buffers& operator=(const V4l2Buffers&) = delete;
  ~V4l2Buffers();

  [[nodiscard]] std::size_t count() const { return slots_.size(); }

  /// Nothing if none is filled. Throws CameraError.
  std::optional<BufferCall> dequeue();
  void enqueue(std::uint32_t index);

  /// Whether the driver found no fault with it, and its sizes make sense.
  [[nodiscard]] bool is_sound(const BufferCall& filled) const;

  /// Of a sound buffer. It stays as it is when the buffer is queued again. Throws InputError.
  std::shared_ptr<FrameBuffer> take_picture(const BufferCall& filled);

 private:
  struct Slot {
    std::size_t size_bytes;
    VideoDevice::Mapping mapped;
    FrameMemory lent;  ///< Null once a frame has taken it.
  };

  [[nodiscard]] int set_up(v4l2_memory memory);
  [[nodiscard]] int try_enqueue(std::uint32_t index);
  [[nodiscard]] int request(std::uint32_t& count);

  VideoDevice& device_;
  const v4l2_buf_type type_;
  const CameraImage layout_;
  PixelPool& pool_;
  v4l2_memory memory_ = V4L2_MEMORY_MMAP;
  std::vector<Slot> slots_;
};

}  // namespace tagd
