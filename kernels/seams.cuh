#pragma once

#include "kernels/forest.cuh"
#include "kernels/support/warp_team.cuh"
#include "kernels/tile.cuh"

// The label stage's second phase. Finding boundaries needs only the first, so the two run side by
// side, in blocks of the boundary kernel.
namespace tagd::gpu {

/// One warp joins a tile to the one above, and another to the one on its left,
/// by taking columns for rows. The first also joins across the tile's top left corner.
__device__ inline void label_seams(const Work& work, const Tile& tile) {
  static_assert(kSliceThreads == 2 * kWarpThreads);
  constexpr int kLast = kTileSidePx - 1;
  const int lane = static_cast<int>(threadIdx.x % kWarpThreads);
  const bool at_top = threadIdx.x < kWarpThreads;
  Row own;
  Row other;
  Row before_own{};
  Row before_other{};
  if (at_top) {
    own = tile.labelled_row(work, 0, 0, 0);
    other = tile.labelled_row(work, 0, -1, kLast);
    before_own = tile.labelled_row(work, -1, 0, 0);
    before_other = tile.labelled_row(work, -1, -1, kLast);
  } else {
    own = column_of(tile.labelled_row(work, 0, 0, lane), 0);
    other = column_of(tile.labelled_row(work, -1, 0, lane), kLast);
  }
  const RowLinks<std::uint32_t> links(own, own.from_left(before_own), other,
                                      other.from_left(before_other));
  if (((links.straight | links.falling | links.rising) >> lane & 1) == 0) return;

  const auto node = [&](int along, int across) {
    return work.node_at(tile.view.pixel_index(tile.left_px() + (at_top ? along : across),
                                              tile.top_px() + (at_top ? across : along)));
  };
  Forest{work.parents}.join(node(lane - (links.rising >> lane & 1), 0),
                            node(lane - (links.falling >> lane & 1), -1));
}

}  // namespace tagd::gpu
