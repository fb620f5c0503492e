#pragma once

#include <cstddef>

// What the benchmark asks of the card itself. Each throws GpuError without one.
namespace tagd::benchmark {

/// From pinned host memory, for a large buffer.
double upload_bytes_per_s();

/// Within the card's memory, counting bytes read and bytes written.
double copy_bytes_per_s();

std::size_t free_gpu_bytes();

/// From now on, what this thread launches runs on only so many. It stands in for a smaller GPU.
void keep_to_multiprocessors(unsigned count);

}  // namespace tagd::benchmark
