#pragma once

#include <string>
#include <vector>

#include "calibrate/lens/lens_fit.h"

namespace tagd {

inline constexpr int kMinViews = 10;
inline constexpr int kGoodCoveragePercent = 80;

/// Each entry says what is wrong, and what to do about it.
struct LensVerdict {
  std::vector<std::string> faults;  ///< With any, the calibration is not to be trusted.
  std::vector<std::string> warnings;
};

LensVerdict judge(const LensFit& fit);

/// The fit in figures, on one line.
std::string summary_of(const LensFit& fit);

}  // namespace tagd
