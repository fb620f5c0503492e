#pragma once

#include "calibrate/survey/model/model.h"

namespace tagd {

/// The RMS error of about a tenth of the frames, once the other frames alone have fixed the tags
/// and the cameras. Nothing if no frame can be spared.
std::optional<double> held_out_error_px(Model model);

}  // namespace tagd
