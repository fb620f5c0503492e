#pragma once

#include <array>

#include "detect/core/codebook.h"
#include "detect/second_look/blob_finder.h"
#include "detect/second_look/likeness.h"
#include "detect/second_look/proposal.h"

namespace tagd::second_look {

/// Proposes a quad for each blob that a suspect belongs to. One team shares one of these; in a
/// kernel it lies in shared memory.
class BlobProposer {
 public:
  /// Writes the blobs' ways of `quads`.
  template <typename Team>
  TAGD_HOST_DEVICE void propose(const Team& team, const GrayView& image, const CodebookView& book,
                                const Suspect& suspect, Proposals::ByWay& quads) {
    constexpr int kMinSharpRank = 120;
    team.for_each(BlobFinder::kThresholds, [&](int way) { quads[way].likeness = 0; });
    if (suspect.rank >= (is_sharp(suspect.box()) ? kMinSharpRank : 1))
      search(team, Subject::in_frame(image, suspect), book, quads);
  }

  /// Writes only what it finds.
  template <typename Team>
  TAGD_HOST_DEVICE void search(const Team& team, const Subject& subject, const CodebookView& book,
                               Proposals::ByWay& quads) {
    flood(team, subject, book);
    team.split(BlobFinder::kThresholds, [&](const auto& part, int way) {
      Corners corners{};
      if (!blobs_.find_hull(part, crop_, way) ||
          !blobs_.fit_square(part, crop_, book, way, corners))
        return;
      if (is_sharp(subject.box) && way != BlobFinder::kMargin)
        blobs_.move_to_tips(part, crop_, way, corners);
      subject.consider(part, meters_[way], book, mapped(crop_.to_image, corners), quads[way]);
    });
  }

 private:
  /// Whether it is taken for a whole, sharp tag, and not for a part of a blurred one.
  TAGD_HOST_DEVICE static bool is_sharp(const Box& box) {
    constexpr float kMaxSoftSidePx = 80;
    return box.longer_side() >= kMaxSoftSidePx;
  }

  template <typename Team>
  TAGD_HOST_DEVICE void flood(const Team& team, const Subject& subject, const CodebookView& book) {
    constexpr float kMarginPx = 5;
    constexpr int kCropSide = 56;
    // A soft suspect may be only the white cells in the middle of the tag.
    const float reach = is_sharp(subject.box) ? 0.65F : 1.2F;
    const Vec2 middle = subject.box.middle();
    crop_.clear(team);
    crop_.take(team, subject.image,
               grown({middle, middle}, 0, reach * subject.box.longer_side() + kMarginPx),
               kCropSide);
    blobs_.flood(
        team, crop_,
        {crop_.to_image.inverse(subject.box.low), crop_.to_image.inverse(subject.box.high)},
        subject.low, subject.high, book.reversed,
        subject.box.longer_side() >= Suspect::kLargeSidePx);
  }

  Crop crop_;
  BlobFinder blobs_;
  std::array<LikenessMeter, BlobFinder::kThresholds> meters_;
};

}  // namespace tagd::second_look
