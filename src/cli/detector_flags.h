#pragma once

#include <string>
#include <vector>

#include "tagd/detector.h"

namespace tagd {

/// A command's own flags, and then those of the detector and the log.
std::vector<std::string> with_common_flags(std::vector<std::string> own_flags);

/// Those of --ids, rising. Throws UsageError.
std::vector<int> ids_from_flag();

/// `options`, with the flags that were given laid over them. Throws UsageError.
DetectorOptions detector_options_from_flags(DetectorOptions options = {});

/// Logs which back end it took, and why. Throws UsageError for a bad option, and GpuError.
Detector make_detector(const DetectorOptions& options);

}  // namespace tagd
