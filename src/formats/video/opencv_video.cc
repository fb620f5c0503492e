#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include <algorithm>
#include <cmath>

#include "base/clock.h"
#include "formats/video/video_reader.h"
#include "tagd/error.h"

namespace tagd {
namespace {

/// A longer step between two timestamps is taken for damage.
constexpr double kMaxStepMs = 1e6;

class OpenCvVideo : public VideoReader {
 public:
  OpenCvVideo(const std::filesystem::path& path, bool is_truncated, PixelPool& pool)
      // FFmpeg would take a relative name with a colon for an address.
      : video_(std::filesystem::absolute(path).string(), cv::CAP_FFMPEG),
        is_truncated_(is_truncated),
        pool_(pool) {
    if (!video_.isOpened()) {
      throw InputError(is_truncated ? kTruncated : "the video is damaged, or its codec is unknown");
    }
    video_.set(cv::CAP_PROP_ORIENTATION_AUTO, 0);
    check_frame_size(std::llround(video_.get(cv::CAP_PROP_FRAME_WIDTH)),
                     std::llround(video_.get(cv::CAP_PROP_FRAME_HEIGHT)));
    const double stated_step_ms = 1000 / video_.get(cv::CAP_PROP_FPS);
    if (is_plausible(stated_step_ms)) usual_step_ms_ = stated_step_ms;
    stated_count_ = video_.get(cv::CAP_PROP_FRAME_COUNT);
  }

  std::optional<VideoFrame> next() override {
    if (!video_.read(bgr_)) {
      if (is_truncated_) throw InputError(kTruncated);
      return std::nullopt;
    }
    const Pixels pixels = pool_.take(bgr_.cols, bgr_.rows);
    cv::cvtColor(bgr_, cv::Mat(bgr_.size(), CV_8UC1, pixels.memory.get()), cv::COLOR_BGR2GRAY);
    advance_clock();
    return VideoFrame{pixels, from_ms(time_ms_)};
  }

  [[nodiscard]] double progress() const override {
    return stated_count_ > 0 ? std::min(static_cast<double>(count_) / stated_count_, 1.0) : 0;
  }

 private:
  static bool is_plausible(double step_ms) { return step_ms > 0 && step_ms < kMaxStepMs; }

  /// OpenCV stamps the last few frames of some videos with 0.
  void advance_clock() {
    const double stamp_ms = video_.get(cv::CAP_PROP_POS_MSEC);
    const double step_ms = stamp_ms - last_stamp_ms_;
    if (count_++ > 0) time_ms_ += is_plausible(step_ms) ? step_ms : usual_step_ms_;
    last_stamp_ms_ = stamp_ms;
  }

  cv::VideoCapture video_;
  bool is_truncated_;
  PixelPool& pool_;
  cv::Mat bgr_;
  double usual_step_ms_ = 1000 / kDefaultFramesPerSecond;
  double stated_count_ = 0;
  std::int64_t count_ = 0;
  double last_stamp_ms_ = 0;
  double time_ms_ = 0;
};

}  // namespace

std::unique_ptr<VideoReader> open_opencv_video(const std::filesystem::path& path, bool is_truncated,
                                               PixelPool& pool) {
  return std::make_unique<OpenCvVideo>(path, is_truncated, pool);
}

}  // namespace tagd
