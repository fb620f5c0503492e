#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "tagd/detector.h"
#include "tagd/frame.h"

// The CUDA back end, free of CUDA's headers. It uses the first GPU that CUDA_VISIBLE_DEVICES shows.
// Everything here throws GpuError when there is no usable GPU or the build has no CUDA.
namespace tagd {

class Search;
struct SearchPlan;

/// The GPU's name, once it is known that tagd's kernels can run on it.
std::string probe_gpu();

FrameMemory allocate_pinned(std::size_t size_bytes);

/// Waits for `device.ready`, and copies the plane that tagd reads to rows without padding: `host`
/// takes height * bytes_per_row bytes. Any thread may call it.
void copy_to_host(const FrameView& device, std::uint8_t* host);

std::unique_ptr<Search> make_cuda_search(const SearchPlan& plan, GpuWait wait);

}  // namespace tagd
