#include "pipeline/looped_source.h"

#include <utility>

#include "pipeline/playlist.h"
#include "tagd/error.h"

namespace tagd {
namespace {

class LoopedSource : public FrameSource {
 public:
  LoopedSource(std::filesystem::path path, FramePool& pool, const std::string& topic)
      : path_(std::move(path)), pool_(pool), topic_(topic), lap_(open_path(path_, pool, topic)) {}

  std::optional<Frame> next() override {
    try {
      std::optional<Frame> frame = lap_->next();
      if (frame || is_last_lap_) return frame;
      lap_ = open_path(path_, pool_, topic_);
      return lap_->next();
    } catch (const InputError&) {
      is_last_lap_ = true;
      throw;
    }
  }

 private:
  std::filesystem::path path_;
  FramePool& pool_;
  std::string topic_;
  std::unique_ptr<FrameSource> lap_;
  bool is_last_lap_ = false;
};

}  // namespace

std::unique_ptr<FrameSource> open_looped(const std::filesystem::path& path, FramePool& pool,
                                         const std::string& topic) {
  return std::make_unique<LoopedSource>(path, pool, topic);
}

}  // namespace tagd
