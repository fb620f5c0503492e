#include "base/bytes.h"
#include "formats/file_format.h"
#include "formats/image/image_file.h"
#include "formats/image/image_readers.h"
#include "formats/video/video_reader.h"
#include "pipeline/source.h"
#include "sources/files/read_ahead.h"

namespace tagd {
namespace {

/// A video of one frame.
class StillImage : public VideoReader {
 public:
  explicit StillImage(VideoFrame frame) : frame_(std::move(frame)) {}

  std::optional<VideoFrame> next() override { return std::exchange(frame_, std::nullopt); }
  [[nodiscard]] double progress() const override { return frame_ ? 0 : 1; }

 private:
  std::optional<VideoFrame> frame_;
};

std::unique_ptr<VideoReader> open_by_format(const std::filesystem::path& path, PixelPool& pool) {
  if (InputPipe::is_at(path)) return open_piped_video(InputPipe(path), pool);
  InputFile file(path);
  const FileFormat format = detect_format(file);
  if (format == FileFormat::kJpeg && is_jpeg_stream(file)) return open_jpeg_stream(std::move(file));
  if (auto jpeg = format == FileFormat::kJpeg ? read_jpeg_bytes(file) : std::nullopt) {
    return std::make_unique<StillImage>(VideoFrame{{}, {}, *std::move(jpeg)});
  }
  if (const auto image = read_if_image(file, path, pool)) {
    return std::make_unique<StillImage>(VideoFrame{*image, {}});
  }
  if (format == FileFormat::kY4m) return open_y4m(std::move(file), pool);
  return std::make_unique<ReadAhead>(open_ffmpeg_video(path, pool));
}

class FileSource : public Source {
 public:
  FileSource(const std::filesystem::path& path, PixelPool& pool)
      : reader_(open_by_format(path, pool)), pool_(pool) {}

  std::optional<Frame> next() override {
    const std::optional<VideoFrame> frame = reader_->next();
    const std::int64_t index = count_++;
    if (!frame && index == 0) throw InputError("the video has no frame that can be decoded");
    if (!frame) return std::nullopt;
    if (frame->lost_frames > 0) {
      count_ = index + frame->lost_frames;
      throw BadFrame("the video is damaged at frame " + std::to_string(index) +
                     "; frames lost: at least " + std::to_string(frame->lost_frames));
    }
    const CameraImage jpeg = {as_bytes(frame->jpeg), Compression::kJpeg};
    return Frame{frame->jpeg.empty() ? std::make_shared<FrameBuffer>(frame->pixels)
                                     : std::make_shared<FrameBuffer>(jpeg, pool_),
                 frame->time,
                 {},
                 index};
  }

  [[nodiscard]] double progress() const override { return reader_->progress(); }

 private:
  std::unique_ptr<VideoReader> reader_;
  PixelPool& pool_;
  std::int64_t count_ = 0;
};

}  // namespace

SourceKind files_source() {
  return {.description = "an image or a video",
          .nature = SourceNature::kFile,
          .claims = [](const std::string&) { return true; },
          .open =
              [](const SourceRequest& request) {
                return std::make_unique<FileSource>(request.place, request.pool);
              }};
}

}  // namespace tagd
