#pragma once

#include "detect/core/decode.h"
#include "detect/pattern/fit_result.h"
#include "tagd/detection.h"

// What the pixels say for and against a find.
namespace tagd {

/// Whether part of the pattern is not where it should be.
bool is_covered(const PatternFit& fit);

/// The same, from the edges alone.
bool is_covered(const TagFind& find, int border_cells);

/// Whether a side is ragged, and so far off that it must be the edge of something else.
bool has_false_side(const TagFind& find, int border_cells);

bool is_cut_off(const Detection& tag, int frame_width, int frame_height);

/// Whether the code could be chance, and the pixels are too vague to bear it out.
bool is_doubtful(const Detection& tag);

/// As ArUco's 4 x 4 dictionaries are, whose markers signs and other tags often spell.
bool is_very_dense(Family family);

/// For a dense family: whether the cells do not lie where a true marker's would.
bool is_lookalike(Family family, const TagFind& find);
bool is_lookalike(Family family, const TagFind& find, const PatternFit& fit);

/// Its sides are straight, its cells even and its contrast strong, as chance does not make them.
bool is_flawless(const TagFind& find);

}  // namespace tagd
