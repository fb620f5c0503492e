#pragma once

#include "calibrate/survey/model/model.h"

namespace tagd {

/// Sets the model's noise from its errors, but narrows it only so fast that the next adjustment
/// can follow. False if it has settled.
bool narrow_noise(Model& model);

}  // namespace tagd
