#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "detect/jpeg/walk.h"
#include "kernels/support/cuda_resources.cuh"

// A Huffman decoder that starts at a wrong bit soon falls into step with the right one. So each
// thread walks one piece of the scan from a guess, and walks it again whenever the thread before it
// ends in another state than it assumed. Once no state changes, sums over the pieces tell each
// thread which block it is in, and a last walk stores the coefficients.
namespace tagd::jpeg {

inline constexpr int kWalkThreads = 256;

/// A block of threads first walks this many pieces of the group before its own, to get into step.
inline constexpr int kRunUpPieces = 32;
inline constexpr int kGroupPieces = kWalkThreads - kRunUpPieces;

struct alignas(16) PieceStart {
  WalkState state;
  Tally before;  ///< Within its group.
};

struct Group {
  WalkState entry;  ///< As it was assumed.
  WalkState exit;
  Tally own;
  Tally before;
};

/// In pinned memory.
struct Verdict {
  std::uint64_t start_ns;  ///< On the GPU's clock.
  std::uint64_t end_ns;
  int is_damaged;  ///< The host clears it.
};

/// All that the kernels know. It holds for any JPEG of one size that fits the buffers.
struct Work {
  const void* packed;
  const Tables* tables;
  PieceStart* starts;
  Group* groups;
  int most_groups;
  std::int16_t* coefficients;  ///< Zero between frames.
  std::uint8_t* gray;          ///< Without padding.
  int width;
  int height;
  Verdict* verdict;
};

__device__ inline std::uint64_t gpu_time_ns() {
  std::uint64_t time_ns = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time_ns));
  return time_ns;
}

/// From the packed scan to the coefficients.
void enqueue_walks(const Work& work, cudaStream_t stream);

/// From the coefficients to the grey frame.
void enqueue_transform(const Work& work, cudaStream_t stream);

}  // namespace tagd::jpeg
