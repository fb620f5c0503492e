#include "kernels/stages.cuh"

namespace tagd::gpu {
namespace {

/// Tells the host the counts, and leaves the tallies zero for the next frame.
__global__ void report_counts(const __grid_constant__ Work work) {
  work.tallies->patches_by_range[threadIdx.x / kRangeBins][threadIdx.x % kRangeBins] = 0;
  if (threadIdx.x != 0) return;
  work.report->counts = work.tallies->counts;
  work.tallies->counts = {};
  __threadfence_system();
  work.report->is_done = 1;
}

}  // namespace

void enqueue_report(const Launch& launch) { launch(report_counts, 1, kMaxViews * kRangeBins); }

}  // namespace tagd::gpu
