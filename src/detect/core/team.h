#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "detect/core/host_device.h"

namespace tagd {

/// The threads that work on one outline, quad or tag: a warp or a block in a kernel, and this
/// single thread on the CPU. Every member calls each function, with the same bounds.
struct SoloTeam {
  /// Calls body(i) once for each i below count, then makes its writes visible to the team.
  template <typename Body>
  void for_each(int count, Body body) const {
    for (int i = 0; i < count; ++i) body(i);
  }

  /// for_each, for a body without branches whose calls write to different places.
  template <typename Body>
  [[gnu::flatten]] void for_each_alike(int count, Body body) const {
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (int i = 0; i < count; ++i) body(i);
  }

  /// for_each_alike, with body(row, column).
  template <typename Body>
  [[gnu::flatten]] void for_grid(int rows, int columns, Body body) const {
    for (int row = 0; row < rows; ++row) {
      for_each_alike(columns, [&](int column) { body(row, column); });
    }
  }

  /// for_grid over a square. It does not wait for the team before it starts, so it must not write
  /// what a member has read since the team's last loop ended.
  template <int kSide, typename Body>
  [[gnu::flatten]] void for_square(Body body) const {
    for_grid(kSide, kSide, body);
  }

  /// The results of body(part, i) for i from 0 to 3, where `part` is a quarter of the team, or all.
  template <typename Body>
  auto for_four(Body body) const {
    std::array<decltype(body(*this, 0)), 4> results;
    for (int i = 0; i < 4; ++i) results[i] = body(*this, i);
    return results;
  }

  /// Calls body(part, i) once for each i below count. `part` is a smaller team, which is a warp in
  /// a block, and parts work side by side.
  template <typename Body>
  void split(int count, Body body) const {
    for (int i = 0; i < count; ++i) body(*this, i);
  }

  /// Lists in order the first `most` i below count that `keep` accepts, and returns how many.
  template <typename Keep>
  int select(int count, int most, std::uint16_t* kept, Keep keep) const {
    constexpr int kBatch = 64;
    int size = 0;
    for (int first = 0; first < count && size < most; first += kBatch) {
      const int batch = lesser(count - first, kBatch);
      std::array<int, kBatch> keeps;
      for_each_alike(batch, [&](int i) { keeps[i] = static_cast<int>(keep(first + i)); });
      for (int i = 0; i < batch && size < most; ++i) {
        kept[size] = static_cast<std::uint16_t>(first + i);
        size += keeps[i];
      }
    }
    return size;
  }

  /// For a total that several members add to within a for_each. Returns what it was before.
  template <typename T>
  T add_to(T& total, T value) const {
    return std::exchange(total, total + value);
  }

  /// Combine one value from each member, and give the result to all.
  template <typename T>
  [[nodiscard]] T sum(T value) const {
    return value;
  }
  template <std::size_t kCount>
  [[nodiscard]] std::array<int, kCount> sums(std::array<int, kCount> values) const {
    return values;
  }
  template <typename T>
  [[nodiscard]] T least(T value) const {
    return value;
  }
  template <typename T>
  [[nodiscard]] T most(T value) const {
    return value;
  }
};

}  // namespace tagd
