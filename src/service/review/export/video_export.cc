#include "draw/annotate.h"
#include "formats/image/decode.h"
#include "formats/result/json_report.h"
#include "formats/video/video_writer.h"
#include "service/review/export/clock_text.h"
#include "service/review/export/export.h"
#include "service/review/reasons.h"

namespace tagd {
namespace {

class VideoExport : public Export {
 public:
  explicit VideoExport(std::FILE* file) : file_(file) {}

  bool add(const TimedResult& frame, const ResultReader& recording) override {
    if (!frame.has_picture) return false;
    const FrameReport report = parse_report(frame.json);
    RgbImage picture = annotate(decode(recording.picture(), pool_).view, report.result.detections);
    for (const Detection& tag : report.result.detections) {
      if (has_dropped(report, tag.id)) cross_out(picture, tag);
    }
    draw_time(picture, clock_text(frame.time_us()));

    const FrameSize size = {picture.width, picture.height};
    if (!video_) {
      video_ = open_mp4_writer(file_, size);
      start_us_ = frame.position_us;
    }
    video_->write(picture.pixels.front().data(), size,
                  std::chrono::microseconds(frame.position_us - start_us_));
    return true;
  }

  void finish() override { video_->finish(); }

 private:
  std::FILE* file_;
  PixelPool pool_;
  std::unique_ptr<VideoWriter> video_;
  std::int64_t start_us_ = 0;
};

}  // namespace

std::unique_ptr<Export> mp4_export(std::FILE* file) { return std::make_unique<VideoExport>(file); }

}  // namespace tagd
