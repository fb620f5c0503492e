#pragma once

#include "detect/core/codebook.h"
#include "detect/core/decode.h"
#include "detect/pattern/fit_result.h"
#include "detect/pattern/tag_plane.h"
#include "detect/second_look/crop.h"

namespace tagd::second_look {

/// What the second look saw of a tag, beside its code.
struct Circumstances {
  CellRows hidden_rows;  ///< The cells of the upright tag that are not as printed.
  float streak_px;       ///< If this is not 0, the tag was read in a restored crop.
  Grid to_frame;         ///< From the pixels in which it was read.
};

/// A tag that was read from a proposal.
struct Reading {
  TagFind find;
  Circumstances circumstances;
  Crop restored;

  // Where its pattern is to be fitted. A restored crop is small, so a lens hardly bends it.
  [[nodiscard]] TAGD_HOST_DEVICE GrayView image(const GrayView& frame) const {
    return circumstances.streak_px > 0 ? restored.view() : frame;
  }
  [[nodiscard]] TAGD_HOST_DEVICE FrameLens lens(const FrameLens& of_frame) const {
    return circumstances.streak_px > 0 ? FrameLens() : of_frame;
  }
};

/// A tag that the second look found.
struct Rescue {
  TagFind find;
  Circumstances circumstances;
  PatternFit fit;
};

}  // namespace tagd::second_look
