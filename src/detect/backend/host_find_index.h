#pragma once

#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "detect/core/find_index.h"

namespace tagd {

/// The memory of a FindIndex on the host, which it keeps from frame to frame.
class HostFindIndex {
 public:
  /// The result lasts until the next call, and while `finds` stay where they are.
  FindIndex file(std::span<const TagFind> finds) {
    // Most buckets stay empty, since a probe that meets a stranger costs the most.
    const int bucket_bits = static_cast<int>(std::bit_width(8 * finds.size() + 255));
    heads_.assign(std::size_t{1} << bucket_bits, FindIndex::kNoLink);
    nexts_.resize(finds.size());
    FindIndex index{finds.data(), heads_.data(), nexts_.data(), bucket_bits};
    index.unused_sizes = ~0U;
    for (int i = 0; i < std::ssize(finds); ++i) {
      nexts_[i] = std::exchange(index.head_for(finds[i]), i + 1);
      index.unused_sizes &= ~(1U << FindIndex::size_for(bounds(finds[i].corners)));
    }
    return index;
  }

 private:
  std::vector<int> heads_;
  std::vector<int> nexts_;
};

}  // namespace tagd
