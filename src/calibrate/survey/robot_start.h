#pragma once

#include "calibrate/survey/model.h"

namespace tagd {

/// From frames that are placed one by one, guesses the mounts' angles whatever was typed, lines the
/// odometry up, and puts the frames on stretches of path. Those that are on none are left unplaced.
/// Throws InputError if the path is too long.
void start_robot(Model& model);

}  // namespace tagd
