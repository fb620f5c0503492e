#pragma once

#include <cuda_runtime.h>

#include <array>
#include <span>

#include "kernels/support/cuda_resources.cuh"
#include "kernels/work.cuh"
#include "tagd/frame.h"

// The stages, in order. Each puts kernels on a stream and returns. Counts stay on the device, so
// every grid depends on the frame's size alone, and all but the first stage form one graph.
namespace tagd::gpu {

/// For enqueue_thorough. A stream costs GPU memory, so they are kept only while a graph is
/// recorded.
using Branches = std::array<Branch, 2>;

struct Launch {
  const Work& work;
  cudaStream_t stream;
  std::span<const Branch> branches;
  dim3 tile_grid;  ///< A block for each tile, and some that find they have none.
  int warp_grid;   ///< Blocks of one warp, for the stages that loop over a list.
  int multiprocessors;

  /// For kernels that run beside those launched next, until that branch is joined.
  [[nodiscard]] Launch forked(int branch) const {
    Launch aside = *this;
    aside.stream = branches[branch].fork(stream);
    return aside;
  }
  void join(int branch) const { branches[branch].join(stream); }

  void operator()(void (*kernel)(Work), dim3 grid, int threads,
                  std::size_t shared_bytes = 0) const {
    launch(kernel, {grid, threads, shared_bytes}, stream, work);
  }
};

/// Makes a grey frame without padding. The GPU must be able to read `frame`.
void enqueue_gray(const FrameView& frame, std::uint8_t* gray, cudaStream_t stream);

void enqueue_views(const Launch& launch);
void enqueue_label(const Launch& launch);
void enqueue_boundary(const Launch& launch);
void enqueue_cluster(const Launch& launch);
void enqueue_examine(const Launch& launch);
/// Fits the patterns of the finds, and meanwhile takes the second look.
void enqueue_thorough(const Launch& launch);
void enqueue_report(const Launch& launch);

// The second look, up to its readings.
void enqueue_proposals(const Launch& launch);
void enqueue_readings(const Launch& launch);

/// For a new workspace; from then on the cluster stage leaves the table empty.
void enqueue_clear_slots(const Launch& launch);

/// Whether this build has code for the current GPU.
cudaError_t probe_kernels();

}  // namespace tagd::gpu
