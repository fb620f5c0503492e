#include "calibrate/lens/verdict.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "calibrate/lens/frame_coverage.h"
#include "detect/core/lens.h"

namespace tagd {
namespace {

constexpr int kMinCoveragePercent = 50;
constexpr double kMaxFocalSigma = 0.01;  ///< What poses assume of a calibration by default.
constexpr double kMaxRmsPx = 1;          ///< Up to kUsualDiagonalPx; beyond, in proportion.
constexpr double kUsualDiagonalPx = 1500;
constexpr double kMaxDroppedShare = 1.0 / 3;
constexpr double kFisheyeRim = 3.7;  ///< The tangent of 75 degrees.

FrameCoverage coverage_of(const LensFit& fit) {
  return {fit.views, {fit.lens.width, fit.lens.height}};
}

void judge_views(const LensFit& fit, LensVerdict& verdict) {
  const auto used = std::ssize(fit.views);
  const auto dropped = std::ssize(fit.dropped_views);
  if (used < kMinViews) {
    verdict.faults.push_back("too few views: " + std::to_string(used) + " are good, and it takes " +
                             std::to_string(kMinViews));
  }
  if (static_cast<double>(dropped) > kMaxDroppedShare * static_cast<double>(used + dropped)) {
    verdict.faults.push_back(std::to_string(dropped) + " of " + std::to_string(used + dropped) +
                             " views do not fit the rest; hold the board still, do not change the "
                             "focus or the zoom, and check --model");
  }
  const FrameCoverage coverage = coverage_of(fit);
  if (coverage.percent() >= kGoodCoveragePercent) return;
  const bool is_poor = coverage.percent() < kMinCoveragePercent;
  (is_poor ? verdict.faults : verdict.warnings)
      .push_back(std::string(is_poor ? "poor" : "partial") + " coverage: the board reached " +
                 std::to_string(coverage.percent()) +
                 "% of the frame, and the lens is a guess in the rest; show the board at the "
                 "edges too, most of all at the " +
                 coverage.emptiest_part());
}

void judge_errors(const LensFit& fit, LensVerdict& verdict) {
  const double limit_px =
      kMaxRmsPx * std::max(1.0, std::hypot(fit.lens.width, fit.lens.height) / kUsualDiagonalPx);
  if (fit.rms_px > limit_px / 2) {
    (fit.rms_px > limit_px ? verdict.faults : verdict.warnings)
        .push_back("the corners miss by " + with_decimals(fit.rms_px, 2) +
                   " px: the board may be bent, blurred or not as the flags describe it, or the "
                   "lens may need another --model");
  }
  if (!(fit.focal_sigma <= kMaxFocalSigma)) {
    verdict.faults.emplace_back(
        "the views leave the focal length uncertain by over 1%; bring the board nearer, and tilt "
        "it by 30 to 45 degrees in several directions");
  }
}

void judge_folding(const Lens& lens, LensVerdict& verdict) {
  if (has_all_rays(lens)) return;
  if (lens.model == LensModel::kFisheye && LensMap<double>(lens).reaches({kFisheyeRim, 0})) {
    verdict.warnings.emplace_back(
        "the frame's corners lie beyond the model's rim, over 75 degrees from the axis; tags "
        "there get no pose");
    return;
  }
  std::string fault =
      "the lens model folds over inside the frame, so tags near its corners would get no pose; "
      "show the board in the frame's very corners";
  if (lens.model == LensModel::kStandard) {
    fault += ", or for a wide lens try --model=fisheye";
    if (lens.coefficients[5] == 0) fault += " or --model=rational";
  }
  verdict.faults.push_back(fault);
}

}  // namespace

LensVerdict judge(const LensFit& fit) {
  LensVerdict verdict;
  judge_views(fit, verdict);
  judge_errors(fit, verdict);
  judge_folding(fit.lens, verdict);
  return verdict;
}

std::string summary_of(const LensFit& fit) {
  const Lens& lens = fit.lens;
  return "RMS error " + with_decimals(fit.rms_px, 3) + " px over " + std::to_string(fit.corners) +
         " corners in " + std::to_string(fit.views.size()) +
         " views (dropped corners: " + std::to_string(fit.dropped_corners) +
         ", views: " + std::to_string(fit.dropped_views.size()) + "); coverage " +
         std::to_string(coverage_of(fit).percent()) + "%; fx " + with_decimals(lens.fx, 1) +
         ", fy " + with_decimals(lens.fy, 1) + " +- " + with_decimals(100 * fit.focal_sigma, 2) +
         "%; cx " + with_decimals(lens.cx, 1) + ", cy " + with_decimals(lens.cy, 1);
}

}  // namespace tagd
