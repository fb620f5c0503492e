#pragma once

#include "calibrate/survey/model/model.h"

// An id may have two places: it was printed twice, or its tag was moved between frames. The second
// place is a tag of its own in the model, a twin.

namespace tagd {

/// Before a map is grown, which a second print would fold up: gives a twin to each tag that was
/// seen again among other neighbours.
void split_tags_by_neighbours(Model& model);

/// Gives the views of twins that could not be placed back to their tags.
void merge_unplaced_twins(Model& model);

/// The same for twins that are as near to their tags as a loop's drift explains. False if none is.
bool close_loops(Model& model);

/// In a hand-held frame with two tags, either may be the one that moved. So this tries which tag's
/// twin, for its later visits, would end most conflicts, and keeps that. False if none helps much.
bool split_tag_between_visits(Model& model);

/// Gives a twin to each tag of which several views do not fit. False if there is none.
bool split_tags_by_outliers(Model& model);

/// Once the twins have been adjusted: merges those that explain nothing, lets each other tag keep
/// the place that is true now, and warns of it.
void judge_twins(Model& model);

}  // namespace tagd
