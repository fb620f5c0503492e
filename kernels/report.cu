#include "kernels/stages.cuh"

namespace tagd::gpu {
namespace {

constexpr int kReportThreads = kMaxViews * kRangeBins;

/// Tells the host the counts, and leaves the tallies and the index empty for the next frame.
__global__ void report_counts(const __grid_constant__ Work work) {
  const Counts counts = work.tallies->counts;
  __syncthreads();
  work.tallies->patches_by_range[threadIdx.x / kRangeBins][threadIdx.x % kRangeBins] = 0;
  if (threadIdx.x == 0) {
    work.report->counts = counts;
    work.tallies->counts = {};
    __threadfence_system();
    work.report->is_done = 1;
  }
  if (work.index.heads == nullptr) return;
  for (int i = static_cast<int>(threadIdx.x); i < lesser(counts.finds, work.capacities.finds);
       i += kReportThreads)
    work.index.head_for(work.finds[i]) = FindIndex::kNoLink;
}

}  // namespace

void enqueue_report(const Launch& launch) { launch(report_counts, 1, kReportThreads); }

}  // namespace tagd::gpu
