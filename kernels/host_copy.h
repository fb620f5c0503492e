#pragma once

#include <cstdint>

#include "tagd/frame.h"

namespace tagd {

/// Waits for `device.ready`, and copies the plane that tagd reads to rows without padding: `host`
/// takes width * height * bytes_per_pixel bytes. Any thread may call it. Throws GpuError, as a
/// build without CUDA always does.
void copy_to_host(const FrameView& device, std::uint8_t* host);

}  // namespace tagd
