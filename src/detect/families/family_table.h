#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "tagd/family.h"

namespace tagd {

/// A cell of a tag; (0, 0) is the top left one inside the square that the corners span.
struct CellPosition {
  std::int8_t x;
  std::int8_t y;
};

/// What defines a family.
struct FamilyTable {
  std::string_view name;
  int border_cells;      ///< Along the square that the corners span.
  int total_cells;       ///< Along the whole tag.
  bool reversed_border;  ///< White inside that square's edge and black outside.
  int min_distance_bits;
  std::span<const CellPosition> bit_cells;  ///< Most significant bit first; a 1 is white.
  std::span<const std::uint64_t> codes;     ///< By id.
  int border_thickness_cells = 1;           ///< Inward from the corners.
};

const FamilyTable& family_table(Family family);

inline bool is_apriltag(Family family) { return family < Family::kAruco4x4Of50; }
inline bool is_aruco(Family family) {
  return !is_apriltag(family) && family <= Family::kArucoMip36h12;
}

inline bool has_id(Family family, int id) { return id >= 0 && id < id_count(family); }

/// The upright tag by rows, total_cells along each side: 0 for black and 255 for white. Throws
/// InputError for an id that the family lacks.
std::vector<std::uint8_t> tag_bitmap(Family family, int id);

}  // namespace tagd
