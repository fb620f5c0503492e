#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "detect/core/cluster.h"

namespace tagd::cpu {

inline constexpr std::int32_t kNoLink = -1;

/// Clusters by blob pair, in the order of their first use. Open addressing, since it is asked once
/// for every few cracks and must not allocate from frame to frame.
class ClusterTable {
 public:
  struct Entry {
    std::uint64_t blob_pair;
    ClusterSums sums;
    std::int32_t head = kNoLink;  ///< Of a list that the table's user keeps.
  };

  void clear() {
    entries_.clear();
    std::ranges::fill(slots_, kNoLink);
  }

  /// Adds the entry if it is new. The reference lasts until the next call.
  Entry& operator[](std::uint64_t blob_pair) {
    const std::size_t slot = find_slot(blob_pair);
    if (slots_[slot] != kNoLink) [[likely]]
      return entries_[slots_[slot]];
    return insert(slot, blob_pair);
  }

  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

 private:
  [[nodiscard]] std::size_t find_slot(std::uint64_t blob_pair) const {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    std::size_t slot = blob_pair * kGoldenRatio >> (64 - slot_bits_);
    while (slots_[slot] != kNoLink && entries_[slots_[slot]].blob_pair != blob_pair) {
      slot = (slot + 1) & (slots_.size() - 1);
    }
    return slot;
  }

  [[gnu::noinline]] Entry& insert(std::size_t slot, std::uint64_t blob_pair) {
    slots_[slot] = static_cast<std::int32_t>(entries_.size());
    entries_.push_back({blob_pair, {}});
    // Sparse, because a collision costs a mispredicted branch on every look-up of that pair.
    if (8 * entries_.size() > slots_.size()) {
      slots_.assign(2 * slots_.size(), kNoLink);
      ++slot_bits_;
      for (std::int32_t i = 0; i < std::ssize(entries_); ++i)
        slots_[find_slot(entries_[i].blob_pair)] = i;
    }
    return entries_.back();
  }

  int slot_bits_ = 10;
  std::vector<std::int32_t> slots_ =
      std::vector<std::int32_t>(std::size_t{1} << slot_bits_, kNoLink);
  std::vector<Entry> entries_;
};

}  // namespace tagd::cpu
