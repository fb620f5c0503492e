// Structure of arrays against array of structures, for the two buffers that kernels hand on: the
// sorted boundary points and the clusters' moments. Each is used as the real stages use it, and
// checked against the host's answer.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <vector>

#include "draw/random.h"
#include "kernels/cluster_table.cuh"
#include "kernels/support/cuda_resources.cuh"

namespace tagd::gpu {
namespace {

constexpr int kThreads = 128;
constexpr int kPartCracks = 24;
constexpr int kLanesPerPart = 8;

struct PointStructs {
  const QuadBoundaryPoint* points;

  PointStructs(Arena& arena, const std::vector<QuadBoundaryPoint>& all)
      : points(arena.upload<QuadBoundaryPoint>(all, nullptr)) {}
  __device__ CrackSite site(int i) const { return points[i].site; }
};

/// Nothing after the sort reads the blob pairs, so their array is not even stored.
struct PointArrays {
  const CrackSite* sites;

  PointArrays(Arena& arena, const std::vector<QuadBoundaryPoint>& all) {
    std::vector<CrackSite> column;
    for (const QuadBoundaryPoint point : all) column.push_back(point.site);
    sites = arena.upload<CrackSite>(column, nullptr);
  }
  __device__ CrackSite site(int i) const { return sites[i]; }
};

struct MomentStructs {
  ClusterSums* sums;

  MomentStructs(Arena& arena, int slots) : sums(arena.on_device<ClusterSums>(slots)) {}
  __device__ void add(int slot, const ClusterSums& part) const { add_atomically(sums[slot], part); }
  __device__ ClusterSums take(int slot) const {
    const ClusterSums total = sums[slot];
    sums[slot] = {};
    return total;
  }
};

struct MomentArrays {
  static constexpr int kFields = sizeof(ClusterSums) / sizeof(int);
  using Fields = std::array<int, kFields>;

  int* fields;
  int slots;

  MomentArrays(Arena& arena, int count)
      : fields(arena.on_device<int>(std::size_t{kFields} * count)), slots(count) {}
  /// ClusterSums has four sums, two minima and two maxima.
  __device__ void add(int slot, const ClusterSums& part) const {
    const auto values = same_bits<Fields>(part);
    for (int i = 0; i < 4; ++i) atomicAdd(&fields[i * slots + slot], values[i]);
    for (int i = 4; i < 6; ++i) atomicMin(&fields[i * slots + slot], values[i]);
    for (int i = 6; i < 8; ++i) atomicMax(&fields[i * slots + slot], values[i]);
  }
  __device__ ClusterSums take(int slot) const {
    const auto empty = same_bits<Fields>(ClusterSums());
    Fields values;
    for (int i = 0; i < kFields; ++i) {
      values[i] = fields[i * slots + slot];
      fields[i * slots + slot] = empty[i];
    }
    return same_bits<ClusterSums>(values);
  }
};

__device__ int thread_index() { return static_cast<int>(blockIdx.x * kThreads + threadIdx.x); }

/// Parts lie apart, as the tiles of one outline do.
__host__ __device__ int first_point(int part, int parts) {
  return static_cast<int>(part * 7919LL % parts) * kPartCracks;
}

template <typename Points>
__global__ void gather_points(Points points, int parts, int* sums) {
  const int part = thread_index() / kLanesPerPart;
  int sum = 0;
  for (int i = thread_index() % kLanesPerPart; i < kPartCracks; i += kLanesPerPart) {
    const Crack crack = points.site(first_point(part, parts) + i).crack();
    sum += crack.x * crack.y;
  }
  for (int step = 1; step < kLanesPerPart; step *= 2) sum += __shfl_xor_sync(~0U, sum, step);
  if (thread_index() % kLanesPerPart == 0) sums[part] = sum;
}

/// Made from its number, as a real part comes from registers.
__host__ __device__ ClusterSums part_sums(int part) {
  ClusterSums sums;
  sums.add({part % 8191, part % 4093, static_cast<Gradient>(part % 4)}, 1 + part % 29);
  return sums;
}

__host__ __device__ int slot_of(int part, int slots) {
  return static_cast<int>((squared<unsigned>(part) * 0x9e3779b1U >> 8) % slots);
}

template <typename Moments>
__global__ void add_parts(Moments moments, int slots) {
  moments.add(slot_of(thread_index(), slots), part_sums(thread_index()));
}

template <typename Moments>
__global__ void take_areas(Moments moments, int* areas) {
  areas[thread_index()] = moments.take(thread_index()).signed_area_x4();
}

template <typename Enqueue>
void time_and_check(benchmark::State& state, Enqueue enqueue, const int* answer,
                    const std::vector<int>& expected) {
  constexpr int kRepeats = 20;  // In one graph, so that launching takes little of the time.
  const Stream stream = make_stream();
  const GraphExec graph = record_graph(stream.get(), [&] {
    for (int i = 0; i < kRepeats; ++i) enqueue(stream.get());
    check(cudaGetLastError(), "launching");
  });
  const Event start = make_event(cudaEventDefault);
  const Event end = make_event(cudaEventDefault);
  check(cudaDeviceSynchronize(), "uploading");
  for (auto _ : state) {
    float ms = 0;
    check(cudaEventRecord(start.get(), stream.get()), "timing");
    check(cudaGraphLaunch(graph.get(), stream.get()), "launching");
    check(cudaEventRecord(end.get(), stream.get()), "timing");
    check(cudaEventSynchronize(end.get()), "running");
    check(cudaEventElapsedTime(&ms, start.get(), end.get()), "timing");
    state.SetIterationTime(ms / 1000 / kRepeats);
  }
  std::vector<int> found(expected.size());
  check(cudaMemcpy(found.data(), answer, found.size() * sizeof(int), cudaMemcpyDeviceToHost),
        "checking");
  if (found != expected) throw Error("a layout gave a wrong answer");
}

template <typename Points>
void points(benchmark::State& state) {
  const int parts = static_cast<int>(state.range());
  Random random(1);
  std::vector<QuadBoundaryPoint> all(std::size_t{kPartCracks} * parts);
  for (QuadBoundaryPoint& point : all)
    point = {{static_cast<std::uint16_t>(random.below(4 * kTilePx))}, 1};
  std::vector<int> expected(parts);
  for (int i = 0; i < parts * kPartCracks; ++i) {
    const Crack crack = all[first_point(i / kPartCracks, parts) + i % kPartCracks].site.crack();
    expected[i / kPartCracks] += crack.x * crack.y;
  }
  Arena arena;
  const Points layout(arena, all);
  int* sums = arena.on_device<int>(parts);
  const auto enqueue = [&](cudaStream_t stream) {
    gather_points<<<parts * kLanesPerPart / kThreads, kThreads, 0, stream>>>(layout, parts, sums);
  };
  time_and_check(state, enqueue, sums, expected);
  state.SetItemsProcessed(state.iterations() * std::ssize(all));
  state.SetBytesProcessed(state.items_processed() * sizeof(CrackSite));
}

template <typename Moments>
void moments(benchmark::State& state) {
  const int parts = static_cast<int>(state.range());
  const int slots = parts;
  std::vector<ClusterSums> totals(slots);
  for (int part = 0; part < parts; ++part) totals[slot_of(part, slots)].add(part_sums(part));
  std::vector<int> expected(slots);
  std::ranges::transform(totals, expected.begin(), &ClusterSums::signed_area_x4);
  Arena arena;
  const Moments layout(arena, slots);
  int* areas = arena.on_device<int>(slots);
  // The first round leaves the table empty for the others.
  const auto enqueue = [&](cudaStream_t stream) {
    add_parts<<<parts / kThreads, kThreads, 0, stream>>>(layout, slots);
    take_areas<<<slots / kThreads, kThreads, 0, stream>>>(layout, areas);
  };
  time_and_check(state, enqueue, areas, expected);
  state.SetItemsProcessed(state.iterations() * parts);
  state.SetBytesProcessed(state.iterations() * (parts + 2 * slots) * sizeof(ClusterSums));
}

/// The parts in a usual frame, and in 4K of noise.
void frame_sizes(benchmark::internal::Benchmark* run) {
  run->Arg(1 << 13)->Arg(1 << 19)->UseManualTime()->Unit(benchmark::kMicrosecond)->Iterations(200);
}

BENCHMARK(points<PointStructs>)->Apply(frame_sizes);
BENCHMARK(points<PointArrays>)->Apply(frame_sizes);
BENCHMARK(moments<MomentStructs>)->Apply(frame_sizes);
BENCHMARK(moments<MomentArrays>)->Apply(frame_sizes);

}  // namespace
}  // namespace tagd::gpu

BENCHMARK_MAIN();
