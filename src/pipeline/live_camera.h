#pragma once

#include <functional>
#include <memory>

#include "pipeline/frame.h"
#include "pipeline/source.h"

namespace tagd {

/// A camera's newest frames, one by one, until `should_stop` says so. It is not opened again:
/// `next` throws CameraError if the camera fails, or sends nothing usable for some seconds.
std::unique_ptr<FrameSource> frames_of(std::unique_ptr<Camera> camera, FramePool& pool,
                                       std::function<bool()> should_stop);

}  // namespace tagd
