#include <algorithm>
#include <numbers>

#include "base/clock.h"
#include "draw/sim_world.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/settings/pose_table.h"
#include "pipeline/source.h"

namespace tagd {
namespace {

constexpr int kFramesPerSecond = 30;
constexpr std::chrono::nanoseconds kFrameTime{1'000'000'000 / kFramesPerSecond};

struct SimTable : SettingTable {
  Setting<double> turret_rad_per_s =
      row("turret_rad_per_s", a_number(-20, 20), usually("0"), Restart::kCamera,
          "Turns the mount about the robot's z axis, by this times the monotonic clock's seconds.");
};

const SimTable kSim{SettingTable("cameras")};

/// The endless view of a camera on the robot in a SimWorld.
class SimSource : public Source {
 public:
  explicit SimSource(const SourceRequest& request)
      : world_(request.camera.values[kDetector.family]),
        pool_(request.pool),
        turret_rad_per_s_(request.camera.values[kSim.turret_rad_per_s]),
        mount_(request.camera.values.find(kCamera.mount).value_or(SimWorld::kMount)) {}

  std::optional<Frame> next() override {
    const bool has_turret = turret_rad_per_s_ != 0;
    if (has_turret) skip_late_frames();
    const std::chrono::duration<double> time(static_cast<double>(count_) / kFramesPerSecond);
    const auto stamp = start_ + std::chrono::round<std::chrono::nanoseconds>(time);
    const Pose mount = has_turret ? turret_at(stamp).compose(mount_) : mount_;
    const GrayImage image = render(world_.scene_at(time.count(), mount)).image;
    const Pixels pixels = pool_.take(image.width, image.height);
    std::ranges::copy(image.pixels, pixels.bytes().begin());
    return Frame{.buffer = std::make_shared<FrameBuffer>(pixels),
                 .time = stamp,
                 .origin = "sim",
                 .index = count_++,
                 .is_stamped = has_turret};
  }

  void adjust(const CameraSettings& camera) override {
    mount_ = camera.values.find(kCamera.mount).value_or(SimWorld::kMount);
  }

 private:
  /// Robot code must be able to tell where a turret was, so its frames keep to the real clock.
  void skip_late_frames() {
    if (count_ == 0) start_ = monotonic_now() + kFrameTime;
    count_ = std::max<std::int64_t>(count_, (monotonic_now() - start_) / kFrameTime);
  }

  [[nodiscard]] Pose turret_at(std::chrono::duration<double> time) const {
    return pose_from_angles({}, 0, 0, turret_rad_per_s_ * time.count() * 180 / std::numbers::pi);
  }

  SimWorld world_;
  PixelPool& pool_;
  const double turret_rad_per_s_;
  Pose mount_;
  std::chrono::nanoseconds start_ = {};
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
          .rows = kSim.rows,
          .complete = complete};
}

}  // namespace tagd
