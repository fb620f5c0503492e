#pragma once

#include <cstdint>

#include "detect/core/decode.h"
#include "detect/core/geometry.h"
#include "detect/core/host_device.h"
#include "tagd/frame.h"

namespace tagd {

/// Tells which finds lie over a point, in a time that does not grow with their number.
///
/// The frame is cut into squares of several sizes. A find is filed under the square that holds the
/// middle of its bounds, in the smallest size that is as large as it is. So if it lies over a
/// point, it is under one of the four squares nearest to that point. Squares are hashed to buckets.
struct FindIndex {
  /// Finds are linked by their place plus one, so that zeroed memory is an empty index.
  static constexpr int kNoLink = 0;

  const TagFind* finds;
  int* heads;  ///< By bucket.
  int* nexts;  ///< By find.
  int bucket_bits;
  unsigned unused_sizes = 0;  ///< A bit for each. Only the host spares itself those probes.

  TAGD_HOST_DEVICE static int size_for(const Box& box) {
    int size = 0;
    while (size < kSizes - 1 && side_px(size) < box.longer_side()) ++size;
    return size;
  }

  [[nodiscard]] TAGD_HOST_DEVICE int& head_for(const TagFind& find) const {
    const Box box = bounds(find.corners);
    const int size = size_for(box);
    return heads[bucket(size, box.middle(), {0, 0})];
  }

  /// Whether `accept` holds for a find that contains the point.
  template <typename Accept>
  [[nodiscard]] TAGD_HOST_DEVICE bool any_over(Vec2 point, Accept accept) const {
    const auto head = [&](int probe) {
      return heads[bucket(probe / 4, point, to_vec2(probe & 1, probe >> 1 & 1) - Vec2{0.5F, 0.5F})];
    };
    // First all the heads, so that a kernel waits for memory once.
    std::uint32_t filled = 0;
    TAGD_UNROLL
    for (int probe = 0; probe < 4 * kSizes; ++probe) {
#ifndef __CUDA_ARCH__
      if ((unused_sizes >> probe / 4 & 1) != 0) continue;
#endif
      filled |= static_cast<std::uint32_t>(head(probe) != kNoLink) << probe;
    }
    for (; filled != 0; filled &= filled - 1) {
      for (int link = head(lowest_bit(filled)); link != kNoLink; link = nexts[link - 1]) {
        if (contains(finds[link - 1].corners, point) && accept(finds[link - 1])) return true;
      }
    }
    return false;
  }

  [[nodiscard]] TAGD_HOST_DEVICE bool covers(Vec2 point) const {
    return any_over(point, [](const TagFind&) { return true; });
  }

  [[nodiscard]] TAGD_HOST_DEVICE bool has_better_than(const TagFind& find) const {
    return any_over(center(find.corners),
                    [&](const TagFind& other) { return supersedes(other, find); });
  }

 private:
  static constexpr int kSizes = 5;

  TAGD_HOST_DEVICE static constexpr float side_px(int size) {
    return static_cast<float>(32 << 2 * size);
  }

  /// `shift` is in squares.
  [[nodiscard]] TAGD_HOST_DEVICE int bucket(int size, Vec2 point, Vec2 shift) const {
    static_assert(side_px(kSizes - 1) >= kMaxFrameSidePx, "one square holds a find of any size");
    const auto square = [size](float at_px, float by) {
      const float in_frame_px = clamped(at_px, 0.0F, kMaxFrameSidePx - 1.0F);
      return static_cast<std::uint32_t>(in_frame_px * (1 / side_px(size)) + by + 1);
    };
    const std::uint32_t key =
        (square(point.y, shift.y) << 10 | square(point.x, shift.x)) << 3 | size;
    return static_cast<int>(key * 0x9e3779b1U >> (32 - bucket_bits));
  }
};

}  // namespace tagd
