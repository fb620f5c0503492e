#include "sources/sim/sim_source.h"

#include <algorithm>

namespace tagd {
namespace {

class SimSource : public FrameSource {
 public:
  SimSource(std::span<const Family> families, FramePool& pool, const Pose& mount)
      : world_(families), pool_(pool), mount_(mount) {}

  std::optional<Frame> next() override {
    const std::chrono::duration<double> time(static_cast<double>(count_) / kSimFramesPerSecond);
    const GrayImage image = render(world_.scene_at(time.count(), mount_)).image;
    Frame frame = pool_.take(image.width, image.height);
    std::ranges::copy(image.pixels, frame.bytes().begin());
    frame.origin = kSimSourceName;
    frame.index = count_++;
    frame.time = std::chrono::round<std::chrono::nanoseconds>(time);
    return frame;
  }

 private:
  SimWorld world_;
  FramePool& pool_;
  Pose mount_;
  std::int64_t count_ = 0;
};

}  // namespace

std::unique_ptr<FrameSource> open_sim(std::span<const Family> families, FramePool& pool,
                                      const Pose& mount) {
  return std::make_unique<SimSource>(families, pool, mount);
}

}  // namespace tagd
