#pragma once

#include <cstdint>
#include <span>
#include <string_view>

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
};

TAGD_API std::span<const Family> all_families();

/// The usual name, such as "tag36h11".
TAGD_API std::string_view family_name(Family family);

/// The inverse of family_name. Throws InputError, listing the valid names.
TAGD_API Family parse_family(std::string_view name);

}  // namespace tagd
