#pragma once

#include <memory>
#include <span>

#include "capture/frame_source.h"
#include "render/sim_world.h"

namespace tagd {

inline constexpr const char* kSimSourceName = "sim";
inline constexpr int kSimFramesPerSecond = 30;

/// The endless view of a camera on the robot in a SimWorld with tags of these families.
std::unique_ptr<FrameSource> open_sim(std::span<const Family> families, FramePool& pool,
                                      const Pose& mount = SimWorld::kMount);

}  // namespace tagd
