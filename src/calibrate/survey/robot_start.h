#pragma once

#include "calibrate/survey/model/model.h"

namespace tagd {

/// From frames that are placed one by one, guesses the mounts' angles whatever was typed, lines the
/// odometry up, and puts the frames on stretches of path. Those that are on none are left unplaced.
/// Throws InputError if the path is too long.
void start_robot(Model& model);

/// If the first guess was too rough to line any odometry up, starts again from the adjusted model.
/// False if there is no need.
bool restart_robot_for_odometry(Model& model);

}  // namespace tagd
