#include "detect/core/fast_math.h"
#include "detect/jpeg/dct.h"
#include "kernels/jpeg/work.cuh"

namespace tagd::jpeg {
namespace {

constexpr int kBlocksAcross = 16;
constexpr int kTransformThreads = kBlocksAcross * kBlockSidePx;

/// Takes a column's coefficients, and leaves zeros for the next frame.
__device__ Line take_column(std::int16_t* coefficients, const std::uint16_t* quantizers) {
  using Shorts = std::array<std::int16_t, kBlockSidePx>;
  using Factors = std::array<std::uint16_t, kBlockSidePx>;
  const uint4 words = *reinterpret_cast<const uint4*>(coefficients);
  if ((words.x | words.y | words.z | words.w) != 0) *reinterpret_cast<uint4*>(coefficients) = {};
  const auto values = same_bits<Shorts>(words);
  const auto factors = same_bits<Factors>(*reinterpret_cast<const uint4*>(quantizers));
  Line column;
  for (int y = 0; y < kBlockSidePx; ++y) column[y] = values[y] * factors[y];
  return column;
}

__device__ void store_row(const Work& work, int x, int y, const Line& levels) {
  if (y >= work.height || x >= work.width) return;
  std::uint8_t* first = work.gray + y * work.width + x;
  if (work.width % kBlockSidePx == 0) {
    const auto word = [&](int i) {
      return levels[i] | levels[i + 1] << 8 | levels[i + 2] << 16 | levels[i + 3] << 24;
    };
    *reinterpret_cast<int2*>(first) = {word(0), word(4)};
    return;
  }
  TAGD_UNROLL
  for (int i = 0; i < kBlockSidePx; ++i) {
    if (x + i < work.width) first[i] = static_cast<std::uint8_t>(levels[i]);
  }
}

/// Eight threads take a block: first a column each, and then a row each.
__global__ void __launch_bounds__(kTransformThreads)
    transform_blocks(const __grid_constant__ Work work) {
  __shared__ int turned[kBlocksAcross][kBlockSidePx][kBlockSidePx + 1];
  const ScanLayout& layout = *static_cast<const ScanLayout*>(work.packed);
  const int own = static_cast<int>(threadIdx.x % kBlockSidePx);
  auto& rows = turned[threadIdx.x / kBlockSidePx];
  const int column = static_cast<int>(blockIdx.x * kBlocksAcross + threadIdx.x / kBlockSidePx);
  const int row = static_cast<int>(blockIdx.y);
  if (blockIdx.x == 0 && blockIdx.y == gridDim.y - 1 && threadIdx.x == 0)
    work.verdict->end_ns = gpu_time_ns();

  Line line = {};
  if (column < layout.mcu_columns * layout.luma_columns &&
      row < layout.mcu_rows * layout.luma_rows) {
    line = take_column(&work.coefficients[layout.luma_index(column, row) * kBlockCoefficients +
                                          own * kBlockSidePx],
                       &work.tables->quantizers[own * kBlockSidePx]);
  }
  const bool is_whole = is_in_range(line);
  line = transform_column(line);
  for (int y = 0; y < kBlockSidePx; ++y) rows[y][own] = line[y];
  __syncwarp();
  for (int x = 0; x < kBlockSidePx; ++x) line[x] = rows[own][x];
  if (!is_whole || !is_in_range(line)) work.verdict->is_damaged = 1;
  store_row(work, column * kBlockSidePx, row * kBlockSidePx + own, transform_row(line));
}

}  // namespace

void enqueue_transform(const Work& work, cudaStream_t stream) {
  // All but one block along a side of the last MCU may lie outside the picture.
  const auto most_blocks = [](int side_px) {
    return divide_up(side_px, kBlockSidePx) + kMaxMcuSideBlocks - 1;
  };
  const dim3 grid(divide_up(most_blocks(work.width), kBlocksAcross), most_blocks(work.height));
  gpu::launch(transform_blocks, {grid, kTransformThreads}, stream, work);
}

}  // namespace tagd::jpeg
