#pragma once

#include <array>
#include <cstdint>

#include "detect/core/geometry.h"
#include "detect/second_look/blob_finder.h"
#include "detect/second_look/likeness.h"
#include "detect/second_look/lineup.h"
#include "detect/second_look/restored.h"

namespace tagd::second_look {

/// Where a tag may be, to within about half a cell.
struct Proposal {
  float likeness;   ///< 0 if there is no proposal.
  Corners corners;  ///< In the frame.
};

/// A suspect, in the frame or in a restored crop.
struct Subject {
  GrayView image;
  Box box;
  int low;  ///< The range of its levels.
  int high;
  Grid to_frame;

  TAGD_HOST_DEVICE static Subject in_frame(const GrayView& frame, const Suspect& suspect) {
    return {frame, suspect.box(), suspect.low, suspect.high, {{0, 0}, {1, 0}, {0, 1}}};
  }

  /// Writes the proposal if the quad, in pixels of `image`, is enough like a tag.
  template <typename Team>
  TAGD_HOST_DEVICE void consider(const Team& team, LikenessMeter& meter, const CodebookView& book,
                                 const Corners& corners, Proposal& proposal) const {
    // Only strong blur makes a large tag pale, and then its quad is rough.
    const bool is_soft = area(corners) > squared(Suspect::kLargeSidePx) && high < 3 * low;
    const float likeness = meter.measure(team, image, book, corners);
    if (likeness >= (is_soft ? 0.85F : 1.15F))
      team.for_each(1, [&](int) { proposal = {likeness, mapped(to_frame, corners)}; });
  }
};

/// The ways to a quad: a blob at each threshold, and then the grid.
inline constexpr int kGridWay = BlobFinder::kThresholds;
inline constexpr int kWays = kGridWay + 1;

/// Names one proposal.
struct ProposalKey {
  std::uint8_t suspect;  ///< In the lineup.
  bool is_restored;      ///< The tag shows only once a streak is taken out.
  std::uint8_t way;
};

/// All that was proposed for one codebook. Only large suspects have grids, or are restored.
struct Proposals {
  using ByWay = std::array<Proposal, kWays>;

  std::array<ByWay, kLineupSize> in_frame;
  std::array<ByWay, kMaxLargeSuspects> in_restored;
  std::array<Restored, kMaxLargeSuspects> restored;  ///< Set only where there is a proposal in it.

  TAGD_HOST_DEVICE const Proposal& operator[](ProposalKey key) const {
    return (key.is_restored ? in_restored[key.suspect] : in_frame[key.suspect])[key.way];
  }
};

}  // namespace tagd::second_look
