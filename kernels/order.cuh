#pragma once

#include <cub/block/block_radix_sort.cuh>
#include <cuda/std/tuple>

#include "kernels/support/warp_team.cuh"
#include "kernels/work.cuh"

// The order stage, for a block of one warp. It runs at the head of the examine kernel, so an
// outline's points never leave shared memory.
namespace tagd::gpu {

struct IndexPointDecomposer {
  __host__ __device__ cuda::std::tuple<std::uint16_t&, std::int16_t&, std::int16_t&> operator()(
      IndexPoint& key) const {
    return {key.angle, key.x, key.y};
  }
};

class PointOrderer {
 public:
  /// Leaves the thinned points in points(), in order, and returns their count: 0 if too many.
  __device__ int order(const WarpTeam& team, const Work& work, const Candidate& candidate) {
    const int count = gather(team, work, candidate);
    if (count > kMaxOutlinePoints) return 0;
    sort_by_sector(team, count);
    settle_sectors(team, count);
    return count;
  }

  [[nodiscard]] __device__ const IndexPoint* points() const { return points_; }

 private:
  static constexpr int kKeysPerThread = kMaxOutlinePoints / kWarpThreads;
  static constexpr int kKeyBits = 48;
  /// Two radix passes over the angle's top bits leave so few points to a sector that comparing
  /// those is cheaper than ten more passes.
  static constexpr int kSectorBits = 8;

  using Sort = cub::BlockRadixSort<IndexPoint, kWarpThreads, kKeysPerThread>;

  __device__ static int sector(IndexPoint point) { return point.angle >> (16 - kSectorBits); }

  __device__ int gather(const WarpTeam& team, const Work& work, const Candidate& candidate) {
    constexpr int kLanesPerList = kWarpThreads / kPartLists;
    const Outline outline = candidate.outline;
    team.for_each(1, [&](int) { kept_ = 0; });
    for (int next = candidate.lists[team.lane / kLanesPerList]; next != kNoPart;) {
      const ClusterPart part = work.parts[next];
      next = part.next;
#pragma unroll 4
      for (int i = team.lane % kLanesPerList; i < part.cracks; i += kLanesPerList) {
        const Crack crack = work.sites[part.first_site + i].crack(part.tile_column, part.tile_row);
        if (!outline.keeps(crack)) continue;
        const int slot = atomicAdd(&kept_, 1);
        if (slot < kMaxOutlinePoints) points_[slot] = IndexPoint::unordered(crack, outline);
      }
    }
    __syncwarp();
    return kept_;
  }

  __device__ void sort_by_sector(const WarpTeam& team, int count) {
    IndexPoint keys[kKeysPerThread];
    for (int i = 0; i < kKeysPerThread; ++i) {
      const int index = team.lane * kKeysPerThread + i;
      // The sort is stable, so padding stays last.
      keys[i] = index < count ? points_[index].with_angle() : IndexPoint{0, 0, UINT16_MAX};
    }
    Sort(sort_).Sort(keys, IndexPointDecomposer(), kKeyBits - kSectorBits, kKeyBits);
    for (int i = 0; i < kKeysPerThread; ++i) by_sector_[team.lane * kKeysPerThread + i] = keys[i];
  }

  __device__ void settle_sectors(const WarpTeam& team, int count) {
    team.for_each(count, [&](int i) {
      const IndexPoint point = by_sector_[i];
      int place = i;
      for (int j = i - 1; j >= 0 && sector(by_sector_[j]) == sector(point); --j) {
        place -= static_cast<int>(by_sector_[j].order() > point.order());
      }
      for (int j = i + 1; j < count && sector(by_sector_[j]) == sector(point); ++j) {
        place += static_cast<int>(by_sector_[j].order() < point.order());
      }
      points_[place] = point;
    });
  }

  Sort::TempStorage sort_;
  IndexPoint by_sector_[kMaxOutlinePoints];
  IndexPoint points_[kMaxOutlinePoints];
  int kept_;
};

}  // namespace tagd::gpu
