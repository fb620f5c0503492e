#pragma once

#include "core/host_device.h"

namespace tagd {

/// The threads that work on one outline or one quad: a warp in a kernel (WarpTeam), and this single
/// thread on the CPU. Every member calls each function, with the same bounds.
struct SoloTeam {
  /// Calls body(i) once for each i below count, then makes its writes visible to the team.
  template <typename Body>
  void for_each(int count, Body body) const {
    for (int i = 0; i < count; ++i) body(i);
  }

  /// Combine one value from each member, and give the result to all.
  template <typename T>
  [[nodiscard]] T sum(T value) const {
    return value;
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
