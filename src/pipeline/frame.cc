#include "pipeline/frame.h"

#include "base/clock.h"
#include "formats/image/decode.h"
#include "kernels/cuda_search.h"

namespace tagd {
namespace {

/// A driver's buffer may be uncached, and so too slow for a decoder to read bit by bit.
std::vector<std::uint8_t> copy_of_jpeg(const CameraImage& image) {
  if (image.compression != Compression::kJpeg) return {};
  return {image.bytes.begin(), image.bytes.end()};
}

}  // namespace

FrameBuffer::FrameBuffer(const CameraImage& image, PixelPool& pool)
    : jpeg_(copy_of_jpeg(image)), jpeg_size_(image.width, image.height) {
  if (jpeg_.empty()) host_ = decode(image, pool);
}

const Pixels& FrameBuffer::on_host(PixelPool& pool) const {
  const std::lock_guard lock(mutex_);
  if (host_) return *host_;
  if (device_) {
    Pixels copy = pool.take(device_->width, device_->height, device_->format);
    copy.view.bit_depth = device_->bit_depth;
    copy_to_host(*device_, copy.memory.get());
    return host_.emplace(copy);
  }
  const std::chrono::nanoseconds start = monotonic_now();
  host_ = decode({jpeg_, Compression::kJpeg, jpeg_size_.first, jpeg_size_.second}, pool);
  decode_time_ = monotonic_now() - start;
  return *host_;
}

std::chrono::nanoseconds FrameBuffer::decode_time() const {
  const std::lock_guard lock(mutex_);
  return decode_time_;
}

}  // namespace tagd
