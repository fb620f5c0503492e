#pragma once

#include <array>
#include <cstring>

#include "detect/core/host_device.h"

namespace tagd {

/// How far a fit may take one of its unknowns.
struct TermBounds {
  float low;
  float high;
  float stride;  ///< The largest step.
};

/// Linear least squares over batches of rows, for a team. The sums are split into a fixed number of
/// strands, which are threads in a kernel and SIMD lanes on the CPU, so both round alike.
template <int kUnknowns>
class LeastSquares {
 public:
  static constexpr int kBatchRows = 384;
  static constexpr int kStrands = 16;
  static constexpr int kResidual = kUnknowns;  ///< The last column.
  static constexpr int kColumns = kUnknowns + 1;

  /// The caller fills these for `add`. The padding spreads columns over shared memory's banks.
  alignas(16) std::array<std::array<float, kBatchRows + kStrands>, kColumns> columns;

  /// Adds the first `count` rows of `columns` to the sums, or to nothing. A member of the team
  /// multiplies one Team::Floats at a time.
  template <typename Team>
  TAGD_HOST_DEVICE void add(const Team& team, int count, bool afresh) {
    using Floats = typename Team::Floats;
    constexpr int kWidth = sizeof(Floats) / sizeof(float);

    const int rows = divide_up(count, kStrands) * kStrands;
    if (rows > count) {
      team.for_each((rows - count) * kColumns,
                    [&](int i) { columns[i % kColumns][count + i / kColumns] = 0; });
    }
    team.for_each(kBlocks * kStrands / kWidth, [&](int item) {
      const int block = item * kWidth / kStrands;
      const int strand = item * kWidth % kStrands;
      int high = 0;
      for (int side = 1; side < kColumns / kBlockSide; ++side)
        high += static_cast<int>(triangle(side) <= block);
      const int low = block - triangle(high);
      Floats sums[kBlockSide * kBlockSide] = {};
      for (int row = strand; row < rows; row += kStrands) {
        Floats left[kBlockSide];
        Floats right[kBlockSide];
        TAGD_UNROLL
        for (int i = 0; i < kBlockSide; ++i) {
          std::memcpy(&left[i], &columns[high * kBlockSide + i][row], sizeof(Floats));
          std::memcpy(&right[i], &columns[low * kBlockSide + i][row], sizeof(Floats));
        }
        TAGD_UNROLL
        for (int i = 0; i < kBlockSide * kBlockSide; ++i)
          sums[i] += left[i / kBlockSide] * right[i % kBlockSide];
      }
      TAGD_UNROLL
      for (int i = 0; i < kBlockSide * kBlockSide; ++i) {
        Floats total{};
        if (!afresh) std::memcpy(&total, &strands_[i][block][strand], sizeof total);
        total += sums[i];
        std::memcpy(&strands_[i][block][strand], &total, sizeof total);
      }
    });
  }

  /// Solves what was added. stiffness(i, pull) gives what to add to unknown i's diagonal, knowing
  /// which way the residuals pull it; it must be positive.
  template <typename Team, typename Stiffness>
  TAGD_HOST_DEVICE void solve(const Team& team, Stiffness stiffness) {
    team.for_each(kColumns * kColumns, [&](int entry) {
      const int i = entry / kColumns;
      const int j = entry % kColumns;
      float sum = total(greater(i, j), lesser(i, j));
      // The factor keeps pivots positive in float, where columns are nearly parallel.
      if (i == j && i < kUnknowns) sum = sum * 1.0001F + stiffness(i, total(kResidual, i));
      matrices_[0][i][j] = sum;
    });
    // The sweep operator: it leaves minus the inverse, the solution and the remaining squares.
    TAGD_UNROLL
    for (int k = 0; k < kUnknowns; ++k) {
      const Matrix& before = matrices_[k % 2];
      const float per_pivot = 1 / before[k][k];
      team.template for_square<kColumns>([&](int i, int j) {
        const float left = before[i][k];
        const float right = before[k][j];
        const float own = before[i][j];
        matrices_[(k + 1) % 2][i][j] = (all_of(i != k, j != k) ? own : 0) -
                                       (i == k ? -1 : left) * (j == k ? -1 : right) * per_pivot;
      });
    }
  }

  [[nodiscard]] TAGD_HOST_DEVICE float solution(int i) const { return swept()[i][kResidual]; }
  [[nodiscard]] TAGD_HOST_DEVICE float inverse(int i, int j) const { return -swept()[i][j]; }
  [[nodiscard]] TAGD_HOST_DEVICE float remaining_squares() const {
    return swept()[kResidual][kResidual];
  }

 private:
  using Matrix = std::array<std::array<float, kColumns>, kColumns>;

  /// Products are summed in blocks of the lower triangle, to load each value less often.
  static constexpr int kBlockSide = 3;
  static_assert(kColumns % kBlockSide == 0);
  static constexpr int kBlocks = kColumns / kBlockSide * (kColumns / kBlockSide + 1) / 2;

  TAGD_HOST_DEVICE static int triangle(int side) { return side * (side + 1) / 2; }

  [[nodiscard]] TAGD_HOST_DEVICE float total(int high, int low) const {
    const auto& strands = strands_[high % kBlockSide * kBlockSide + low % kBlockSide]
                                  [triangle(high / kBlockSide) + low / kBlockSide];
    std::array<float, 4> sums{};
    for (int i = 0; i < 4; ++i)
      sums[i] = (strands[i] + strands[i + 8]) + (strands[i + 4] + strands[i + 12]);
    static_assert(kStrands == 16);
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
  }

  [[nodiscard]] TAGD_HOST_DEVICE const Matrix& swept() const { return matrices_[kUnknowns % 2]; }

  alignas(16) std::array<std::array<std::array<float, kStrands>, kBlocks>,
                         kBlockSide * kBlockSide> strands_;
  std::array<Matrix, 2> matrices_;
};

}  // namespace tagd
