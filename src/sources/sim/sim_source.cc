#include <algorithm>

#include "draw/sim_world.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/settings/pose_table.h"
#include "pipeline/source.h"

namespace tagd {
namespace {

constexpr int kFramesPerSecond = 30;

/// The endless view of a camera on the robot in a SimWorld.
class SimSource : public Source {
 public:
  explicit SimSource(const SourceRequest& request)
      : world_(request.camera.values[kDetector.family]),
        pool_(request.pool),
        mount_(request.camera.values.find(kCamera.mount).value_or(SimWorld::kMount)) {}

  std::optional<Frame> next() override {
    const std::chrono::duration<double> time(static_cast<double>(count_) / kFramesPerSecond);
    const GrayImage image = render(world_.scene_at(time.count(), mount_)).image;
    const Pixels pixels = pool_.take(image.width, image.height);
    std::ranges::copy(image.pixels, pixels.bytes().begin());
    return Frame{.buffer = std::make_shared<FrameBuffer>(pixels),
                 .time = std::chrono::round<std::chrono::nanoseconds>(time),
                 .origin = "sim",
                 .index = count_++};
  }

  void adjust(const CameraSettings& camera) override {
    mount_ = camera.values.find(kCamera.mount).value_or(SimWorld::kMount);
  }

 private:
  SimWorld world_;
  PixelPool& pool_;
  Pose mount_;
  std::int64_t count_ = 0;
};

bool is_sim(const std::string& source) { return source == "sim"; }

/// The simulator knows its own lens and room, so it gives poses without any settings.
void complete(Settings& settings) {
  const auto is_simulated = [](const CameraSettings& camera) {
    return is_sim(camera.values[kCamera.source]);
  };
  if (std::ranges::all_of(settings.cameras, is_simulated)) {
    const SimWorld world(settings.cameras.front().values[kDetector.family]);
    settings.poses.imply(kPoses.layout, world.layout());
  }
  for (CameraSettings& camera : settings.cameras) {
    if (!is_simulated(camera)) continue;
    if (!camera.calibration) camera.calibration = {SimWorld::lens(), {}};
    if (settings.poses.has(kPoses.layout)) camera.values.imply(kCamera.mount, SimWorld::kMount);
  }
}

}  // namespace

SourceKind sim_source() {
  return {.description = "the simulator",
          .nature = SourceNature::kGenerated,
          .claims = is_sim,
          .open = [](const SourceRequest& request) { return std::make_unique<SimSource>(request); },
          .complete = complete};
}

}  // namespace tagd
