#pragma once

#include "formats/ros/result_messages.h"
#include "pipeline/status/status.h"

namespace tagd {

/// For /diagnostics: one for each camera, one for the set-up, and one for the output itself.
std::vector<Diagnosis> diagnoses_of(const std::string& node,
                                    const std::vector<CameraStatus>& cameras,
                                    const SetupStatus& setup, const OutputStatus& output);

}  // namespace tagd
