#include "formats/file_format.h"
#include "formats/image/image_file.h"
#include "formats/video/video_reader.h"
#include "pipeline/source.h"

namespace tagd {
namespace {

/// A video of one frame.
class StillImage : public VideoReader {
 public:
  explicit StillImage(Pixels pixels) : frame_({std::move(pixels), {}}) {}

  std::optional<VideoFrame> next() override { return std::exchange(frame_, std::nullopt); }
  [[nodiscard]] double progress() const override { return frame_ ? 0 : 1; }

 private:
  std::optional<VideoFrame> frame_;
};

std::unique_ptr<VideoReader> open_by_format(const std::filesystem::path& path, PixelPool& pool) {
  InputFile file(path);
  if (const auto image = read_if_image(file, path, pool))
    return std::make_unique<StillImage>(*image);
  const FileFormat format = detect_format(file);
  if (format == FileFormat::kY4m) return open_y4m(std::move(file), pool);
  return open_opencv_video(path, is_container_truncated(file, format), pool);
}

class FileSource : public Source {
 public:
  FileSource(const std::filesystem::path& path, PixelPool& pool)
      : reader_(open_by_format(path, pool)) {}

  std::optional<Frame> next() override {
    const std::optional<VideoFrame> frame = reader_->next();
    const bool is_first = std::exchange(is_at_start_, false);
    if (frame) return Frame{std::make_shared<FrameBuffer>(frame->pixels), frame->time};
    if (is_first) throw InputError("the video has no frame that can be decoded");
    return std::nullopt;
  }

  [[nodiscard]] double progress() const override { return reader_->progress(); }

 private:
  std::unique_ptr<VideoReader> reader_;
  bool is_at_start_ = true;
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
