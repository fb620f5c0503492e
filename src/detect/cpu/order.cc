#include <array>
#include <bit>
#include <cstring>

#include "detect/cpu/stages.h"

namespace tagd::cpu {

namespace {

/// Running sums that fit a byte, eight at a time.
void sum_in_place(std::array<std::uint8_t, 256>& counts) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t sums = 0;
  for (std::size_t at = 0; at < counts.size(); at += sizeof sums) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, &counts[at], sizeof eight);
    sums = (eight + (sums >> 56)) * 0x0101010101010101;
    std::memcpy(&counts[at], &sums, sizeof sums);
  }
}

}  // namespace

std::span<const IndexPoint> order_points(const Workspace& work, const Candidate& candidate,
                                         OutlinePoints& storage) {
  // The slot past the end takes what thinning drops, and what does not fit.
  std::array<Crack, kMaxOutlinePoints + 1> kept;
  int count = 0;
  work.for_each_crack(candidate, [&](Crack crack) {
    kept[lesser(count, kMaxOutlinePoints)] = crack;
    count += static_cast<int>(candidate.outline.keeps(crack));
  });
  if (count > kMaxOutlinePoints) return {};

  // One radix pass over the angle's top byte leaves little for an insertion sort to do.
  OutlinePoints points;
  std::array<std::uint8_t, 256> ends{};
  static_assert(kMaxOutlinePoints <= UINT8_MAX);
  for (int i = 0; i < count; ++i) {
    points[i] = IndexPoint::unordered(kept[i], candidate.outline).with_angle();
    ++ends[points[i].angle >> 8];
  }
  sum_in_place(ends);
  for (int i = 0; i < count; ++i) storage[--ends[points[i].angle >> 8]] = points[i];
  for (int i = 1; i < count; ++i) {
    const IndexPoint point = storage[i];
    int at = i;
    for (; at > 0 && storage[at - 1].order() > point.order(); --at) storage[at] = storage[at - 1];
    storage[at] = point;
  }
  return std::span(storage).first(count);
}

}  // namespace tagd::cpu
