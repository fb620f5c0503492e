#include "sources/files/file_source.h"

#include <string>
#include <utility>

#include "formats/file_format.h"
#include "formats/image/image_readers.h"
#include "formats/video/video_reader.h"
#include "tagd/error.h"

namespace tagd {
namespace {

class StillImage : public FrameSource {
 public:
  explicit StillImage(Frame frame) : frame_(std::move(frame)) {}

  std::optional<Frame> next() override { return std::exchange(frame_, std::nullopt); }
  [[nodiscard]] double progress() const override { return frame_ ? 0 : 1; }

 private:
  std::optional<Frame> frame_;
};

std::unique_ptr<FrameSource> open_by_format(const std::filesystem::path& path, FramePool& pool,
                                            const std::string& topic) {
  InputFile file(path);
  switch (const FileFormat format = detect_format(file)) {
    case FileFormat::kPgm:
      return std::make_unique<StillImage>(read_pgm(file, pool));
    case FileFormat::kJpeg:
      return std::make_unique<StillImage>(read_jpeg(file, pool));
    case FileFormat::kPng:
      return std::make_unique<StillImage>(read_png(file, pool));
    case FileFormat::kOtherImage:
      return std::make_unique<StillImage>(read_opencv_image(path, pool));
    case FileFormat::kY4m:
      return open_y4m(std::move(file), pool);
    case FileFormat::kMcap:
      return open_recording(std::move(file), topic, pool);
    default:
      return open_opencv_video(path, is_container_truncated(file, format), pool);
  }
}

/// Adds what all formats share: frames are numbered, and they and the errors name the file.
class FileSource : public FrameSource {
 public:
  FileSource(const std::filesystem::path& path, FramePool& pool, const std::string& topic)
      : path_(path.string()) {
    try {
      decoder_ = open_by_format(path, pool, topic);
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  std::optional<Frame> next() override {
    if (!decoder_) return std::nullopt;
    std::optional<Frame> frame;
    try {
      frame = decoder_->next();
    } catch (const BadFrame& error) {
      ++count_;
      throw InputError(path_ + ": " + error.what());
    } catch (const InputError& error) {
      fail(error.what() + (" at frame " + std::to_string(count_)));
    }
    if (!frame && count_ == 0) fail("the video has no frame that can be decoded");
    if (frame) {
      frame->origin = path_;
      if (frame->topic.empty()) frame->index = count_;
      ++count_;
    }
    return frame;
  }

  [[nodiscard]] double progress() const override { return decoder_ ? decoder_->progress() : 1; }

 private:
  [[noreturn]] void fail(const std::string& cause) {
    decoder_.reset();
    throw InputError(path_ + ": " + cause);
  }

  std::string path_;
  std::unique_ptr<FrameSource> decoder_;
  std::int64_t count_ = 0;
};

}  // namespace

std::unique_ptr<FrameSource> open_file(const std::filesystem::path& path, FramePool& pool,
                                       const std::string& topic) {
  return std::make_unique<FileSource>(path, pool, topic);
}

Frame read_image(const std::filesystem::path& path) {
  FramePool pool;
  return open_file(path, pool)->next().value();
}

}  // namespace tagd
