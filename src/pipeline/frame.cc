#include "pipeline/frame.h"

#include <map>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/guarded.h"
#include "detect/jpeg/header.h"
#include "formats/image/decode.h"
#include "formats/image/jpeg_encoder.h"
#include "kernels/cuda_search.h"
namespace tagd {
namespace {

/// A driver's buffer may be uncached, and so too slow for a decoder to read bit by bit.
std::vector<std::uint8_t> copy_of_jpeg(const CameraImage& image) {
  if (image.compression != Compression::kJpeg) return {};
  return {image.bytes.begin(), image.bytes.end()};
}

std::optional<FrameSize> size_if_baseline(std::span<const std::uint8_t> jpeg,
                                          const CameraImage& image) try {
  if (jpeg.empty()) return std::nullopt;
  const jpeg::Header header = jpeg::parse_header(jpeg);
  if (image.width != 0 && (header.width != image.width || header.height != image.height))
    return std::nullopt;
  return FrameSize{header.width, header.height};
} catch (const InputError&) {
  return std::nullopt;  // libjpeg may read it, or will say why not.
}

}  // namespace

FrameBuffer::FrameBuffer(const CameraImage& image, PixelPool& pool)
    : jpeg_(copy_of_jpeg(image)),
      jpeg_size_(image.width, image.height),
      baseline_size_(size_if_baseline(jpeg_, image)) {
  if (jpeg_.empty()) host_ = decode(image, pool);
}

FrameSize FrameBuffer::size(PixelPool& pool) const {
  if (baseline_size_) return *baseline_size_;
  const FrameView& view = device_ ? *device_ : on_host(pool).view;
  return {view.width, view.height};
}

const Pixels& FrameBuffer::on_host(PixelPool& pool) const {
  const std::lock_guard lock(mutex_);
  if (host_) return *host_;
  if (device_) {
    Pixels copy = pool.take(device_->width, device_->height, device_->format);
    copy.view.bit_depth = device_->bit_depth;
    copy.view.bayer = device_->bayer;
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

std::string jpeg_of(const FrameBuffer& picture) {
  if (!picture.jpeg().empty()) return std::string(as_text(picture.jpeg()));
  PixelPool heap;
  std::vector<std::uint8_t> storage;
  return shrunk_jpeg(gray_of(picture.on_host(heap).view, storage), 1);
}

/// A JPEG, so that a recording of it stays small.
std::shared_ptr<const FrameBuffer> blank_picture(int width, int height) {
  static Guarded<std::map<std::pair<int, int>, std::weak_ptr<const FrameBuffer>>> in_use;
  const auto pictures = in_use.lock();
  std::erase_if(*pictures, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<const FrameBuffer>& shared = (*pictures)[{width, height}];
  if (auto picture = shared.lock()) return picture;
  const std::vector<std::uint8_t> row(width, 128);
  const std::string jpeg = shrunk_jpeg({row.data(), 0, width, height}, 1);
  PixelPool heap;
  auto picture =
      std::make_shared<const FrameBuffer>(CameraImage{as_bytes(jpeg), Compression::kJpeg}, heap);
  shared = picture;
  return picture;
}

const Pixels& Frame::on_host(PixelPool& pool) const try {
  return buffer->on_host(pool);
} catch (const InputError& error) {
  throw BadFrame(describe(error.what()));
}

std::string Frame::describe(std::string problem) const {
  if (!topic.empty()) problem = topic + ": " + problem;
  if (!topic.empty() || index_in_file > 0) problem += " at frame " + std::to_string(index_in_file);
  return file.empty() ? problem : file + ": " + problem;
}

}  // namespace tagd
