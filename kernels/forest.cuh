#pragma once

#include <cstdint>
#include <utility>

namespace tagd::gpu {

/// Lock-free union-find, in shared or global memory. The smallest node of a tree is its root, so
/// the outcome does not depend on the order of joins. A parent only ever moves toward the root, so
/// a stale read is still an ancestor.
struct Forest {
  std::uint32_t* parents;

  /// Moves two nodes to their roots, side by side so that their loads wait together. It halves
  /// their paths on the way.
  __device__ void climb(std::uint32_t& a, std::uint32_t& b) const {
    std::uint32_t parent_a = parent_of(a);
    std::uint32_t parent_b = parent_of(b);
    while (parent_a != a || parent_b != b) {
      const std::uint32_t next_a = parent_of(parent_a);
      const std::uint32_t next_b = parent_of(parent_b);
      if (next_a != parent_a) atomicMin(&parents[a], next_a);
      if (next_b != parent_b) atomicMin(&parents[b], next_b);
      a = std::exchange(parent_a, next_a);
      b = std::exchange(parent_b, next_b);
    }
  }

  /// Hangs the node on its root, and returns that. Where threads do so for all nodes of a chain at
  /// once, each step doubles their reach.
  __device__ std::uint32_t flatten(std::uint32_t node) const {
    std::uint32_t parent = parent_of(node);
    for (std::uint32_t next = parent_of(parent); next != parent; next = parent_of(parent)) {
      atomicMin(&parents[node], parent = next);
    }
    return parent;
  }

  __device__ void join(std::uint32_t a, std::uint32_t b) const {
    while (true) {
      climb(a, b);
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
