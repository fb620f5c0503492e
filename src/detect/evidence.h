#pragma once

#include "detect/core/pattern_fit.h"
#include "tagd/detection.h"

// What the pixels say for and against a find.
namespace tagd {

/// Whether the fitted corners are to be trusted over those from the edges.
bool explains_pixels(const PatternFit& fit);

/// Whether part of the pattern is not where it should be.
bool is_covered(const PatternFit& fit);

bool is_cut_off(const Detection& tag, int frame_width, int frame_height);

/// Whether the code could be chance, and the pixels are too vague to bear it out.
bool is_doubtful(const Detection& tag);

}  // namespace tagd
