#pragma once

#include <cstdint>

namespace tagd::gpu {

/// Lock-free union-find, in shared or global memory. The smallest node of a tree is its root, so
/// the outcome does not depend on the order of joins. A parent only ever moves toward the root, so
/// a stale read is still an ancestor.
struct Forest {
  std::uint32_t* parents;

  /// Halves the path on the way.
  __device__ std::uint32_t root(std::uint32_t node) const {
    std::uint32_t parent = parent_of(node);
    while (parent != node) {
      const std::uint32_t grandparent = parent_of(parent);
      if (grandparent != parent) atomicMin(&parents[node], grandparent);
      node = parent;
      parent = grandparent;
    }
    return node;
  }

  __device__ void join(std::uint32_t a, std::uint32_t b) const {
    while (true) {
      a = root(a);
      b = root(b);
      if (a == b) return;
      const std::uint32_t child = max(a, b);
      if (atomicCAS(&parents[child], child, min(a, b)) == child) return;
    }
  }

 private:
  __device__ std::uint32_t parent_of(std::uint32_t node) const {
    return *static_cast<volatile std::uint32_t*>(&parents[node]);
  }
};

}  // namespace tagd::gpu
