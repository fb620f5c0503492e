#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

#include <algorithm>
#include <string>

#include "formats/image/image_readers.h"
#include "formats/raw_pixels.h"
#include "tagd/error.h"

namespace tagd {
namespace {

/// Caps the size of the images that OpenCV decodes. Its own cap is an environment variable that it
/// reads before main starts, so this one sits in its allocator instead, and acts only on a thread
/// that is inside `decode`.
class SizeCap : public cv::MatAllocator {
 public:
  /// An empty image if the file is damaged.
  static cv::Mat decode(const std::filesystem::path& path, int flags) {
    [[maybe_unused]] static const SizeCap installed;
    cv::Mat image;
    refused_ = {};
    decoding_ = true;
    try {
      image = cv::imread(path.string(), flags);
    } catch (const cv::Exception& error) {
      decoding_ = false;
      if (!refused_.empty()) check_frame_size(refused_.width, refused_.height);
      if (error.func == "validateInputImageSize") {
        throw InputError("the header claims a size far over the limit of " +
                         std::to_string(kMaxFrameSidePx) + " pixels a side");
      }
    }
    decoding_ = false;
    return image;
  }

  SizeCap(const SizeCap&) = delete;
  SizeCap& operator=(const SizeCap&) = delete;
  ~SizeCap() override { cv::Mat::setDefaultAllocator(next_); }

  cv::UMatData* allocate(int dims, const int* sizes, int type, void* data, std::size_t* step,
                         cv::AccessFlag access, cv::UMatUsageFlags usage) const override {
    // Decoders keep a file's bytes in a matrix of one row.
    if (decoding_ && dims == 2 && sizes[0] > 1 && std::max(sizes[0], sizes[1]) > kMaxFrameSidePx) {
      refused_ = {sizes[1], sizes[0]};
      return nullptr;
    }
    return next_->allocate(dims, sizes, type, data, step, access, usage);
  }

  bool allocate(cv::UMatData* data, cv::AccessFlag access,
                cv::UMatUsageFlags usage) const override {
    return next_->allocate(data, access, usage);
  }

  void deallocate(cv::UMatData* data) const override { next_->deallocate(data); }

 private:
  SizeCap() { cv::Mat::setDefaultAllocator(this); }

  static inline thread_local bool decoding_ = false;
  static inline thread_local cv::Size refused_;
  cv::MatAllocator* next_ = cv::Mat::getDefaultAllocator();
};

}  // namespace

Pixels read_opencv_image(const std::filesystem::path& path, PixelPool& pool) {
  const cv::Mat image = SizeCap::decode(path, cv::IMREAD_ANYDEPTH | cv::IMREAD_IGNORE_ORIENTATION);
  if (image.empty()) throw InputError("cannot decode the image: it is truncated or damaged");
  const bool is_deep = image.type() == CV_16UC1;
  if (!is_deep && image.type() != CV_8UC1) {
    throw InputError("the image's pixels are not unsigned integers of 8 or 16 bits");
  }

  Pixels pixels =
      pool.take(image.cols, image.rows, is_deep ? PixelFormat::kGray16 : PixelFormat::kGray8);
  image.copyTo(cv::Mat(image.size(), image.type(), pixels.memory.get()));
  if (is_deep) fit_bit_depth(pixels);
  return pixels;
}

Pixels read_webp(const InputFile& file, const std::filesystem::path& path, PixelPool& pool) {
  Pixels pixels = read_opencv_image(path, pool);
  const bool may_have_alpha = file.peek(12, 4) != "VP8 ";
  const cv::Mat colors = may_have_alpha ? SizeCap::decode(path, cv::IMREAD_UNCHANGED) : cv::Mat();
  if (colors.type() != CV_8UC4 || colors.total() != pixels.bytes().size()) return pixels;
  for (const auto* color = colors.ptr<cv::Vec4b>(); std::uint8_t & level : pixels.bytes())
    level = 255 - ((255 - level) * (*color++)[3] + 127) / 255;
  return pixels;
}

}  // namespace tagd
