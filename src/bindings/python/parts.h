#pragma once

#include "bindings/python/values.h"

namespace tagd::python {

/// Detection and Search.
void add_search(nb::module_& module);

/// CameraSolver and RobotSolver.
void add_solvers(nb::module_& module);

std::vector<Detection> detections_from(nb::handle detections);

}  // namespace tagd::python
