#pragma once

#include <cstdint>

#include "draw/sheet.h"
#include "tagd/layout.h"

namespace tagd {

/// Where a landing pad's small tags are, as to its large one.
enum class PadKind : std::uint8_t { kBeside, kInside };

/// Ever smaller tags, down to one of a few centimetres at the origin, with x to the right of the
/// paper, y to its top and z out of it. Their ids count up. Throws InputError for a family that
/// has no room for a tag inside.
Layout landing_pad(PadKind kind, Family family, int first_id, double largest_m);

/// With the first tag upright. Every tag needs a family and a size. Throws InputError unless they
/// lie in one plane, face one way, and leave each other room.
Artwork bundle_artwork(const Bundle& bundle);

}  // namespace tagd
