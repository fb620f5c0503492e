#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "draw/scene.h"

namespace tagd {

/// One way in which a field makes tags hard to find.
enum class Hardship : std::uint8_t {
  kHidden,   ///< An object hides 4 to 22% of each tag.
  kGlare,    ///< A lamp is mirrored in each tag.
  kTrimmed,  ///< The tags have no white margin.
  kStreak,   ///< The picture moves by 14 to 30 px.
  kSoft,     ///< A blur of 2.5 to 4 px.
  kTiny,     ///< Tags of 8 to 12 px.
  kDim,      ///< A tenth of the light, on tags that may be small and oblique.
  kCable,    ///< A thin line lies across each tag.
};

inline constexpr std::array<std::string_view, 8> kHardshipNames = {
    "hidden", "glare", "trimmed", "streak", "soft", "tiny", "dim", "cable"};

/// Eight tags over clutter, in 960 x 600 with a gamma of 2.2. The seed fixes everything.
Scene hard_scene(Hardship hardship, std::uint64_t seed, Family family = Family::kTag36h11);

/// A hard scene without any tag36h11, but with things that are nearly one: random bits, other
/// families, and codes with three to five wrong bits. The last are never hidden, since a tag whose
/// wrong bits are hidden is right as far as anyone can tell.
Scene near_tag_scene(Hardship hardship, std::uint64_t seed);

}  // namespace tagd
