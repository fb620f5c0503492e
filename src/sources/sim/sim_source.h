#pragma once

#include <memory>
#include <span>

#include "draw/sim_world.h"
#include "pipeline/frame.h"

namespace tagd {

inline constexpr const char* kSimSourceName = "sim";
inline constexpr int kSimFramesPerSecond = 30;

/// The endless view of a camera on the robot in a SimWorld with tags of these families.
std::unique_ptr<FrameSource> open_sim(std::span<const Family> families, FramePool& pool,
                                      const Pose& mount = SimWorld::kMount);

}  // namespace tagd
