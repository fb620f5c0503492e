#pragma once

#include "calibrate/board/board_view.h"
#include "tagd/lens.h"

namespace tagd {

/// In a grid without crossings, a tag's corners are those of the flat pattern that fits it best,
/// which a lens that bends the tag pulls aside. This moves them back, by what that lens predicts.
void unbend_tags(BoardView& view, const Lens& lens);

}  // namespace tagd
