#pragma once

#include <cmath>

#include "detect/core/codebook.h"
#include "detect/second_look/blob_proposer.h"
#include "detect/second_look/border_finder.h"
#include "detect/second_look/grid_finder.h"
#include "detect/second_look/proposal.h"
#include "detect/second_look/streak_finder.h"
#include "detect/second_look/tone.h"

namespace tagd::second_look {

/// Proposes a quad from the grid of a large suspect, either in the frame or without its streak. One
/// team shares one of these; in a kernel it lies in shared memory.
class GridProposer {
 public:
  /// Errands do not depend on each other. The first half take a streak out, and are slower.
  static constexpr int kErrands = 2 * kMaxLargeSuspects;

  TAGD_HOST_DEVICE static int suspect_of(int errand) { return errand % kMaxLargeSuspects; }

  /// Writes the grid's way in the frame, or else all ways in the restored crop.
  template <typename Team>
  TAGD_HOST_DEVICE void propose(const Team& team, const GrayView& image, const CodebookView& book,
                                const Suspect& suspect, int errand, Proposals& proposals) {
    constexpr float kMinStreakSidePx = 40;
    constexpr int kMinGridRank = 60;
    const int index = suspect_of(errand);
    const bool restores = errand == index;
    Proposals::ByWay& quads = restores ? proposals.in_restored[index] : proposals.in_frame[index];
    team.for_each(restores ? kWays : 1, [&](int i) { quads[kGridWay - i].likeness = 0; });
    if (restores ? suspect.box().longer_side() < kMinStreakSidePx : suspect.rank < kMinGridRank)
      return;

    crop_.clear(team);
    Subject subject = Subject::in_frame(image, suspect);
    if (restores && !take_streak_out(team, subject, proposals.restored[index])) return;
    crop_.take(team, subject.image, grown(subject.box, 0.08F, 2), EdgeDirections::kCropSide);
    Grid grid{};
    Corners corners{};
    if (grid_.find(team, crop_, scratch_, grid) &&
        border_.find(team, subject.image, grid, book, corners))
      subject.consider(team, meter_, book, corners, quads[kGridWay]);
    if (restores) blobs_.search(team, subject, book, quads);
  }

 private:
  /// Makes the subject a restored crop, if it has a streak.
  template <typename Team>
  TAGD_HOST_DEVICE bool take_streak_out(const Team& team, Subject& subject, Restored& restored) {
    constexpr float kSurroundings = 0.3F;
    constexpr float kRestoredSides = 1.7F;
    crop_.take(team, subject.image, grown(subject.box, kSurroundings, 0), Crop::kStride);
    Vec2 streak_px{};
    if (!streaks_.find(team, crop_, scratch_, streak_px)) return false;
    restored.restore(
        team, subject.image, subject.box.middle(), kRestoredSides * subject.box.longer_side(),
        streak_px, tone_exponent(static_cast<float>(subject.low), static_cast<float>(subject.high)),
        scratch_);
    const Crop& crop = restored.crop;
    const Vec2 size_px = subject.box.high - subject.box.low;
    const int side =
        clamped(rounded(std::sqrt(size_px.x * size_px.y) / crop.step_px()), 2, Crop::kStride);
    const int first = (Crop::kStride - side) / 2;
    int low = UINT8_MAX;
    int high = 0;
    team.for_grid(side, side, [&](int y, int x) {
      const int level = crop.view().row(first + y)[first + x];
      low = lesser(low, level);
      high = greater(high, level);
    });
    low = team.least(low);
    subject = {crop.view(),
               {to_vec2(first, first), to_vec2(first + side, first + side)},
               low,
               team.most(high),
               crop.to_image};
    return true;
  }

  Crop crop_;
  Scratch scratch_;
  BlobProposer blobs_;
  GridFinder grid_;
  BorderFinder border_;
  StreakFinder streaks_;
  LikenessMeter meter_;
};

}  // namespace tagd::second_look
