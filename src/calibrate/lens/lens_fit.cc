#include "calibrate/lens/lens_fit.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "calibrate/lens/lens_solver.h"
#include "detect/core/lens.h"

namespace tagd {
namespace {

constexpr int kMaxRounds = 4;
constexpr double kViewLimit = 3;    ///< In the median view's RMS errors.
constexpr double kCornerLimit = 5;  ///< The same.
constexpr double kNeverBadPx = 0.5;
constexpr double kMaxBadShare = 0.2;  ///< Of a view's corners.
constexpr double kNearlyAsGood = 1.05;

double miss_px(const BoardCorner& corner) {
  return std::hypot(corner.residual_px.x, corner.residual_px.y);
}

double rms_px(std::span<const BoardView> views) {
  double sum = 0;
  int count = 0;
  for (const BoardView& view : views) {
    for (const BoardCorner& corner : view.corners) sum += miss_px(corner) * miss_px(corner);
    count += static_cast<int>(view.corners.size());
  }
  return std::sqrt(sum / count);
}

double median_rms_px(std::span<const BoardView> views) {
  std::vector<double> errors;
  for (const BoardView& view : views) errors.push_back(rms_px({&view, 1}));
  std::ranges::sort(errors);
  return errors[errors.size() / 2];
}

/// Returns whether anything was dropped. A view may lose a few corners, or else goes whole.
bool drop_outliers(LensFit& fit) {
  const double usual_px = median_rms_px(fit.views);
  bool has_dropped = false;
  std::vector<BoardView> kept;
  for (BoardView& view : fit.views) {
    const double most_bad = kMaxBadShare * static_cast<double>(view.corners.size());
    const auto bad = static_cast<int>(std::erase_if(view.corners, [&](const BoardCorner& corner) {
      return miss_px(corner) > std::max(kNeverBadPx, kCornerLimit * usual_px);
    }));
    if (bad > most_bad || rms_px({&view, 1}) > std::max(kNeverBadPx, kViewLimit * usual_px)) {
      fit.dropped_views.push_back(view.name);
      has_dropped = true;
    } else {
      fit.dropped_corners += bad;
      has_dropped = has_dropped || bad > 0;
      kept.push_back(std::move(view));
    }
  }
  fit.views = std::move(kept);
  return has_dropped;
}

/// Returns whether the solver succeeded.
bool refit(LensFit& fit, FrameSize size, FitModel model, HighestPower highest) {
  const std::optional<LensSolution> solution = solve_lens(fit.views, size, model, highest);
  if (!solution) return false;
  fit.lens = solution->lens;
  fit.rms_px = rms_px(fit.views);
  fit.focal_sigma = solution->focal_sigma_per_px * fit.rms_px / std::sqrt(2.0);
  return std::isfinite(fit.rms_px);
}

}  // namespace

// The frame's corners are the farthest out, so they settle it.
bool has_all_rays(const Lens& lens) {
  const LensMap<double> map(lens);
  for (const double y : {0, lens.height - 1}) {
    for (const double x : {0, lens.width - 1}) {
      LensMap<double>::Vector ray;
      if (!map.unproject({x, y}, ray)) return false;
    }
  }
  return true;
}

std::optional<LensFit> fit_lens(std::vector<BoardView> views, FrameSize size, FitModel model) {
  LensFit fit;
  fit.views = std::move(views);
  int round = 0;
  do {
    if (!refit(fit, size, model, HighestPower::kFree)) return std::nullopt;
  } while (++round < kMaxRounds && drop_outliers(fit));
  for (const BoardView& view : fit.views) fit.corners += static_cast<int>(view.corners.size());
  if (has_all_rays(fit.lens)) return fit;

  // The highest power runs wild where the board has not been, and the views may not need it.
  LensFit tamer = fit;
  const bool is_better = refit(tamer, size, model, HighestPower::kZero) &&
                         has_all_rays(tamer.lens) && tamer.rms_px < kNearlyAsGood * fit.rms_px;
  return is_better ? tamer : fit;
}

}  // namespace tagd
