#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tagd/export.h"

namespace tagd {

enum class Family : std::uint8_t {
  kTag16h5,
  kTag25h9,
  kTag36h10,
  kTag36h11,
  kTagCircle21h7,
  kTagCircle49h12,
  kTagCustom48h12,
  kTagStandard41h12,
  kTagStandard52h13,
  kTag36h11Border2,  ///< tag36h11 in a border of two cells, as on Kalibr's calibration boards.

  // OpenCV's ArUco dictionaries. Of one size, each begins with the codes of the smaller ones.
  kAruco4x4Of50,
  kAruco4x4Of100,
  kAruco4x4Of250,
  kAruco4x4Of1000,
  kAruco5x5Of50,
  kAruco5x5Of100,
  kAruco5x5Of250,
  kAruco5x5Of1000,
  kAruco6x6Of50,
  kAruco6x6Of100,
  kAruco6x6Of250,
  kAruco6x6Of1000,
  kAruco7x7Of50,
  kAruco7x7Of100,
  kAruco7x7Of250,
  kAruco7x7Of1000,
  kArucoOriginal,
  kArucoMip36h12,
};

/// The AprilTag families.
TAGD_API std::span<const Family> all_families();

/// Those, the ArUco dictionaries, and the families that have been defined so far.
TAGD_API std::vector<Family> known_families();

/// A family's ids count from 0.
TAGD_API int id_count(Family family);

/// The usual name, such as "tag36h11".
TAGD_API std::string_view family_name(Family family);

/// The inverse of family_name. Throws InputError, listing the valid names.
TAGD_API Family parse_family(std::string_view name);

/// A family of your own, in the terms of the AprilTag library.
struct FamilyDefinition {
  std::string name;
  int border_cells = 0;          ///< Along the square that the corners span.
  int total_cells = 0;           ///< Along the whole tag with its white ring; at most 12.
  bool reversed_border = false;  ///< White inside that square's edge and black outside.
  /// The x and y of each of up to 52 bits, from that square's top left cell. The first is the most
  /// significant. A quarter turn and a mirror must each take them onto themselves.
  std::vector<std::array<int, 2>> bit_cells = {};
  std::vector<std::uint64_t> codes = {};  ///< By id. A 1 is white.

  bool operator==(const FamilyDefinition&) const = default;
};

/// The result is good until the process ends, which may define up to 100 different ones. If two
/// have one name, parse_family gives the later. Any thread may call it. Throws InputError.
TAGD_API Family define_family(const FamilyDefinition& definition);

}  // namespace tagd
