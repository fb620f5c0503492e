#pragma once

#include "calibrate/survey/model/model.h"

// First guesses of where frames were taken and where tags are, and leaps out of wrong minima.

namespace tagd {

/// Marks the tag that fixes the frame: the one that was asked for or, without a layout, the lowest
/// of the largest group. Throws InputError.
void choose_origin(Model& model);

/// Places each frame by the placed tags that it shows.
void place_frames(Model& model);

/// Places the tags that placed frames show, and the hand-held frames that show those, and so on.
void place_new_tags(Model& model);

/// The place that agrees best with these views, of which there must be one.
Rigid locate_tag(const Model& model, std::span<const Sight> sights);

/// Moves tags and hand-held frames to wherever else they fit much better. False if none does.
bool leap_to_better_places(Model& model);

/// The tags that were seen, in groups that no frame connects; the largest first.
std::vector<std::vector<std::size_t>> groups_of_tags(const Model& model);

/// Tells which of some things are joined, directly or through others.
class Groups {
 public:
  explicit Groups(std::size_t count);

  void join(std::size_t one, std::size_t other) { parents_[leader(one)] = leader(other); }
  std::size_t leader(std::size_t member);

 private:
  std::vector<std::size_t> parents_;
};

}  // namespace tagd
