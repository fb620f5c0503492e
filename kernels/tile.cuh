#pragma once

#include <cstdint>

#include "kernels/support/warp_team.cuh"
#include "kernels/work.cuh"

namespace tagd::gpu {

using Row = RowBits<std::uint32_t>;

/// The tile that belongs to this block of Launch::tile_grid.
struct Tile {
  int view_index = 0;
  TiledView view;
  int column;
  int row;
  int index;

  __device__ explicit Tile(const Work& work) {
    const int block_row = static_cast<int>(blockIdx.y);
    for (int i = 1; i < kMaxViews; ++i) {
      if (i < work.view_count && block_row >= work.views[i].first_block_row) view_index = i;
    }
    view = work.views[view_index];
    column = static_cast<int>(blockIdx.x);
    row = block_row - view.first_block_row;
    index = view.tile(column, row);
  }

  [[nodiscard]] __device__ bool exists() const { return column < view.tile_columns; }
  [[nodiscard]] __device__ int left_px() const { return column * kTileSidePx; }
  [[nodiscard]] __device__ int top_px() const { return row * kTileSidePx; }

  /// Row y of the tile that is `right` and `down` tiles away; empty if there is no such tile.
  [[nodiscard]] __device__ Row labelled_row(const Work& work, int right, int down, int y) const {
    const bool inside =
        static_cast<unsigned>(column + right) < static_cast<unsigned>(view.tile_columns) &&
        static_cast<unsigned>(row + down) < static_cast<unsigned>(view.tile_rows);
    if (!inside) return {};
    return work.rows[view.tile(column + right, row + down) * kTileSidePx + y].labelled;
  }
};

/// In a block of kSliceThreads, each thread has half of a row.
struct Slice {
  static constexpr int kPx = kTileSidePx / 2;

  int x = static_cast<int>(threadIdx.x % 2) * kPx;
  int y = static_cast<int>(threadIdx.x / 2);

  /// The slice's part of a row, from bit 0.
  [[nodiscard]] __device__ std::uint32_t of(std::uint32_t row) const { return row >> x & 0xffffU; }

  /// The row of which each of its two threads has a part.
  [[nodiscard]] __device__ std::uint32_t whole_row(std::uint32_t part) const {
    return part << x | __shfl_xor_sync(kWholeWarp, part << x, 1);
  }
};

inline constexpr int kSliceThreads = kTilePx / Slice::kPx;

/// Bit `x` of each lane's row, as a row in which lane i is pixel i.
__device__ inline Row column_of(Row row, int x) {
  return {__ballot_sync(kWholeWarp, row.black >> x & 1),
          __ballot_sync(kWholeWarp, row.white >> x & 1)};
}

__device__ inline int highest_bit(std::uint32_t word) { return 31 - __clz(static_cast<int>(word)); }

template <typename Visit>
__device__ void for_each_bit(std::uint32_t word, Visit visit) {
  while (word != 0) {
    const int bit = highest_bit(word);
    word ^= 1U << bit;
    visit(bit);
  }
}

}  // namespace tagd::gpu
