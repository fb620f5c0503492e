#pragma once

#include <array>
#include <cfloat>
#include <cmath>
#include <cstdint>

#include "detect/core/codebook.h"
#include "detect/pattern/fit_result.h"
#include "detect/pattern/grid_check.h"
#include "detect/pattern/least_squares.h"
#include "detect/pattern/misprint_check.h"
#include "detect/pattern/pattern_model.h"
#include "detect/pattern/pattern_samples.h"
#include "detect/pattern/shade_map.h"
#include "detect/pattern/tag_pattern.h"
#include "detect/pattern/tag_plane.h"

namespace tagd {

/// Fits PatternModel to a decoded tag by damped Gauss-Newton steps under a robust loss: first on a
/// few pixels in a wide band around the edges, then on all within reach of the blur that it found.
/// One team shares one of these; in a kernel it lies in shared memory.
class PatternFitter {
 public:
  /// Starts from `corners`. Any member of the team may write any part of `fit`.
  template <typename Team>
  TAGD_HOST_DEVICE void fit(const Team& team, const GrayView& image, const FrameLens& lens,
                            const CodebookView& book, int id, const Corners& corners,
                            const CellRows& hidden_rows, PatternFit& fit) {
    const bool has_rays = corners_.find(team, lens, corners);
    team.for_each(1, [&](int) { fit.outcome = PatternFit::kFailed; });
    if (!has_rays) return;
    team.for_each(kPatternTerms, [&](int term) { bounds_[term] = bounds(term); });
    pattern_.set(team, book, id, hidden_rows);
    const float half_border = 0.5F * static_cast<float>(book.border_cells);
    Progress progress{};
    int rough_rounds = 1;  // As many fine ones follow.
    TAGD_NO_UNROLL
    for (int round = 0;; ++round) {
      const TagPlane plane(lens, corners_.rays, book.border_cells);
      marks_.set(team, plane, half_border, 0.5F * static_cast<float>(book.total_cells) - 0.5F);
      if (round == 2 * rough_rounds) return report(team, progress, fit);
      // Corners from straight sides are off by about as much as a lens bows those sides.
      const float doubt_px =
          round == 0 && lens.distorts() && marks_.bow_px() > kMaxPlainBowPx ? marks_.bow_px() : 0;
      if (doubt_px > 0) rough_rounds = 2;
      if (!fit_round(team, image, plane, book, round < rough_rounds, doubt_px, progress)) return;
      team.for_each(4,
                    [&](int i) { corners_.rays[i] = plane.ray_of(moved_corner(i, half_border)); });
    }
  }

  /// White less black, as far as the sensor shows it.
  [[nodiscard]] TAGD_HOST_DEVICE float contrast() const {
    const float white = near_exp2(terms_[kWhiteLog2]);
    return greater(lesser(white, 255.0F) - white * terms_[kBlackShare], 1.0F);
  }

  /// After a fit that settled: the blur's deviation, along the axis where it is larger.
  [[nodiscard]] TAGD_HOST_DEVICE float blur_cells() const {
    const Vec2 cell_px = marks_.axes(Landmarks::kMiddle).cell_px();
    return greater(blur_px().x / cell_px.x, blur_px().y / cell_px.y);
  }

  /// After a fit that settled; see MisprintCheck::measure.
  template <typename Team>
  TAGD_HOST_DEVICE float misprint(const Team& team, const GrayView& image, const FrameLens& lens,
                                  const CodebookView& book, int id, const CellRows& hidden_rows,
                                  int bits) {
    pattern_.set(team, book, id, hidden_rows);
    const CellSize cell_px = measure_cells(team);
    team.for_each(kWarpTerms, [&](int term) { terms_[term] = 0; });
    return misprint_check_.measure(team, image, book,
                                   TagPlane(lens, corners_.rays, book.border_cells), pattern_,
                                   PatternModel(terms_, cell_px, book.border_cells), bits);
  }

 private:
  using Solver = LeastSquares<kPatternTerms>;

  static constexpr float kMaxPlainBowPx = 2;

  /// The same in each member of the team.
  struct Progress {
    int samples;
    float deviation;  ///< Of the weighted residuals, in levels.
    int outliers;
  };

  TAGD_HOST_DEVICE static TermBounds bounds(int term) {
    if (term < kWarpTerms) return {-1.5F, 1.5F, 0.3F};
    switch (term) {
      case kBlurXLog2:
      case kBlurYLog2:
        return {-1.8F, 5, 0.7F};  // A pixel's own width is 0.29 px of blur.
      case kBlurCorrelation:
        return {-0.9F, 0.9F, 0.4F};
      case kWhiteLog2:
        return {0, 11, 0.5F};
      case kBlackShare:
        return {0.01F, 0.95F, 0.2F};
      case kToneExponent:
        return {0.35F, 1.6F, 0.25F};
      case kSurround:
        return {-0.1F, 1.5F, 0.5F};
      default:
        return {-0.45F, 0.45F, 0.2F};
    }
  }

  [[nodiscard]] TAGD_HOST_DEVICE Vec2 blur_px() const {
    return {near_exp2(terms_[kBlurXLog2]), near_exp2(terms_[kBlurYLog2])};
  }

  /// The point of the plane that the warp takes to corner i.
  [[nodiscard]] TAGD_HOST_DEVICE Vec2 moved_corner(int i, float half_border) const {
    const Vec2 unit = unit_corner(i);
    return unit * half_border - warp(terms_, unit - warp(terms_, unit) * (1 / half_border));
  }

  template <typename Team>
  TAGD_HOST_DEVICE bool fit_round(const Team& team, const GrayView& image, const TagPlane& plane,
                                  const CodebookView& book, bool rough, float doubt_px,
                                  Progress& progress) {
    const CellSize cell_px = measure_cells(team);
    const auto wide = [=](float size_px) {
      return 2.5F + lesser(0.1F * size_px, 3.0F) + 2 * doubt_px;
    };
    const Vec2 band_px = rough ? Vec2{wide(cell_px.middle.x), wide(cell_px.middle.y)}
                               : Vec2{0.5F, 0.5F} + blur_px() * 1.5F;
    // More pixels help only where noise, and not the model, limits the corners.
    const bool noisy = !rough && progress.deviation > 0.08F * contrast();
    const int most = rough   ? Solver::kBatchRows
                     : noisy ? PatternSamples::kCapacity
                             : 3 * Solver::kBatchRows;
    progress.samples =
        samples_.choose(team, image, pattern_, plane, marks_, cell_px.middle, band_px, most);
    if (progress.samples < 2 * kPatternTerms) return false;
    if (rough) {
      guess(team, progress.samples, doubt_px > 0 ? lesser(near_log2(0.5F * doubt_px), 5.0F) : 0);
      progress.deviation = 0.2F * contrast();
      shade_.clear(team);
    }
    shade_.apply(team, samples_, progress.samples);
    team.for_each(kWarpTerms, [&](int term) { terms_[term] = 0; });

    const float cell_size_px = greater(cell_px.middle.x, cell_px.middle.y);
    for (int iteration = 0; iteration < (rough ? 10 : 4); ++iteration) {
      const float step_px = cell_size_px * step(team, cell_px, book, !rough, progress);
      if (!rough || iteration >= 2) {
        // Unless the blur is known, and leaves the middles of cells plain, it could pass for shade.
        const Vec2 blur = blur_px();
        const bool plain = 4 * blur.x < cell_px.middle.x && 4 * blur.y < cell_px.middle.y;
        shade_.update(team, samples_, progress.samples, plain ? progress.deviation : FLT_MAX);
      }
      if (rough ? step_px < 0.05F && iteration >= 2 : step_px < 0.015F) break;
    }
    return progress.deviation >= 0;  // Not NaN.
  }

  template <typename Team>
  TAGD_HOST_DEVICE CellSize measure_cells(const Team& team) {
    team.for_each(4, [&](int i) {
      corner_axes_[i] = marks_.axes(i);
      corner_cells_px_[i] = corner_axes_[i].cell_px();
    });
    CellSize size{};
    for (int i = 0; i < 4; ++i) {
      const Vec2 share = corner_cells_px_[i] * 0.25F;
      size = {size.middle + share, size.by_x + share * unit_corner(i).x,
              size.by_y + share * unit_corner(i).y};
    }
    return size;
  }

  /// Round blur, and levels from the samples' mean and spread.
  template <typename Team>
  TAGD_HOST_DEVICE void guess(const Team& team, int count, float blur_log2) {
    int sum = 0;
    int squares = 0;
    team.for_each(count, [&](int i) {
      sum += samples_.level[i];
      squares += squared<int>(samples_.level[i]);
    });
    const float mean = static_cast<float>(team.sum(sum)) / static_cast<float>(count);
    const float spread =
        1.15F *
        std::sqrt(greater(
            static_cast<float>(team.sum(squares)) / static_cast<float>(count) - mean * mean, 1.0F));
    team.for_each(1, [&](int) {
      const TagPlane::Axes axes = marks_.axes(Landmarks::kMiddle);
      terms_ = {};
      terms_[kBlurXLog2] = terms_[kBlurYLog2] = blur_log2;
      terms_[kBlurCorrelation] =
          clamped(-dot(axes.x, axes.y) / (length(axes.x) * length(axes.y)), -0.9F, 0.9F);
      terms_[kWhiteLog2] = near_log2(mean + spread);
      terms_[kBlackShare] = clamped((mean - spread) / (mean + spread), 0.05F, 0.95F);
      terms_[kToneExponent] = 0.75F;
      terms_[kSurround] = 0.6F;
    });
  }

  /// One step. Returns about how far it moved a corner, in cells.
  template <typename Team>
  TAGD_HOST_DEVICE float step(const Team& team, const CellSize& cell_px, const CodebookView& book,
                              bool checks_grid, Progress& progress) {
    const PatternModel model(terms_, cell_px, book.border_cells);
    // A real lens departs from the model at every edge, and those pixels must still count.
    const float tolerance = greater(7.0F * progress.deviation, 0.1F * contrast());
    const float outlier_level = greater(5.0F * progress.deviation, 0.25F * contrast());
    const Vec2 cells_per_px{1 / cell_px.middle.x, 1 / cell_px.middle.y};
    int outliers = 0;
    grid_check_.clear(team);
    for (int first = 0; first < progress.samples; first += Solver::kBatchRows) {
      const int count = lesser(progress.samples - first, Solver::kBatchRows);
      outliers += fill_batch(team, model, first, count, 1 / tolerance, outlier_level);
      if (checks_grid) check_grid(team, first, count, cells_per_px);

      solver_.add(team, count, first == 0);
    }
    progress.outliers = team.sum(outliers);

    const float noise = greater(progress.deviation, 0.3F);
    solver_.solve(team, [&](int term, float pull) {
      const TermBounds limit = bounds_[term];
      const bool pinned = pull < 0 ? terms_[term] <= limit.low : terms_[term] >= limit.high;
      return pinned ? 1e15F : squared(noise / limit.stride);
    });
    progress.deviation = std::sqrt(greater(solver_.remaining_squares(), 0.0F) /
                                   static_cast<float>(progress.samples - kPatternTerms));

    float excess = 1;
    float moved = 0;
    TAGD_UNROLL
    for (int term = 0; term < kPatternTerms; ++term) {
      excess = greater(excess, std::abs(solver_.solution(term)) * (1 / bounds(term).stride));
      if (term < kWarpTerms) moved += squared(solver_.solution(term));
    }
    team.for_each(kPatternTerms, [&](int term) {
      terms_[term] = clamped(terms_[term] + solver_.solution(term) / excess, bounds_[term].low,
                             bounds_[term].high);
    });
    return std::sqrt(moved);
  }

  template <typename Team>
  TAGD_HOST_DEVICE void check_grid(const Team& team, int first, int count, Vec2 cells_per_px) {
    team.for_each(count, [&](int row) {
      const Vec2 slope{solver_.columns[kShiftX][row] * cells_per_px.x,
                       solver_.columns[kShiftY][row] * cells_per_px.y};
      grid_check_.add(team, samples_.vertex_index[first + row], slope,
                      solver_.columns[Solver::kResidual][row]);
    });
  }

  /// Returns this member's count of outliers.
  template <typename Team>
  TAGD_HOST_DEVICE int fill_batch(const Team& team, const PatternModel& model, int first, int count,
                                  float per_tolerance, float outlier_level) {
    const int side = pattern_.side_cells();
    const float half_side = 0.5F * static_cast<float>(side);
    int outliers = 0;
    team.for_each_alike(count, [&](int row) {
      const int i = first + row;
      const Vec2 at{samples_.x[i], samples_.y[i]};
      const auto nearest_line = [=](float coordinate) {
        return 0.5F * static_cast<float>(2 * PatternSamples::vertex(coordinate, half_side) - side);
      };
      const Vec2 vertex{nearest_line(at.x), nearest_line(at.y)};
      const PatternModel::Prediction unshaded = model.predict(at, vertex, samples_.cells[i]);
      const float gain = shade_.gain[i];
      const float expected = gain * unshaded.level;
      const auto seen = static_cast<float>(samples_.level[i]);
      // A clipped pixel says only that the light was at least so much.
      const float counts = lesser(seen, expected) >= 254.5F ? 0.0F : 1.0F;
      const float residual = counts * (seen - expected);
      const float root_weight = counts / (1 + squared(residual * per_tolerance));  // Geman-McClure.
      TAGD_UNROLL
      for (int term = 0; term < kPatternTerms; ++term)
        solver_.columns[term][row] = root_weight * gain * unshaded.slopes[term];
      solver_.columns[Solver::kResidual][row] = root_weight * residual;
      outliers += static_cast<int>(std::abs(residual) > outlier_level);
      shade_.white_level[i] = (unshaded.white_share > 0.85F ? counts : 0.0F) * unshaded.level;
    });
    return outliers;
  }

  template <typename Team>
  [[nodiscard]] TAGD_HOST_DEVICE bool has_no_grey(const Team& team, int count) const {
    const float white = lesser(near_exp2(terms_[kWhiteLog2]), 255.0F);
    int greys = 0;
    team.for_each(count, [&](int i) {
      const float darkness = (white - static_cast<float>(samples_.level[i])) / contrast();
      greys += static_cast<int>(darkness > 0.15F && darkness < 0.85F);
    });
    return 50 * team.sum(greys) < count;
  }

  template <typename Team>
  TAGD_HOST_DEVICE void report(const Team& team, const Progress& progress, PatternFit& fit) {
    // The robust weights shrink the residuals of plain noise by this much; rounding is noise too.
    const float variance = greater(1.1F * squared(progress.deviation), 1.0F / 12);
    // No blur is quite Gaussian, and that error does not average out along an edge. Where the blur
    // spans much of a cell, it also makes the whole tag seem smaller or larger.
    const Vec2 blur = blur_px();
    const float shape_variance = squared(0.009F * greater(blur.x, blur.y));
    const Vec2 cell_px = marks_.axes(Landmarks::kMiddle).cell_px();
    const Vec2 swell{0.05F * squared(blur.x / cell_px.x), 0.05F * squared(blur.y / cell_px.y)};
    const bool is_stark =
        greater(terms_[kBlurXLog2], terms_[kBlurYLog2]) < -1 && has_no_grey(team, progress.samples);
    const float grid_shift_px = grid_check_.largest_shift_px(team, progress.deviation);
    team.for_each(64, [&](int entry) {
      const int coordinate = entry / kWarpTerms;
      const TagPlane::Axes& axes = corner_axes_[coordinate / 2];
      const Vec2 move = warp_basis(entry % kWarpTerms, unit_corner(coordinate / 2));
      const Vec2 move_px = axes.x * move.x + axes.y * move.y;
      corner_by_term_[entry] = coordinate % 2 == 0 ? move_px.x : move_px.y;
    });
    team.for_each(64, [&](int entry) {
      const float* left = &corner_by_term_[greater(entry / 8, entry % 8) * kWarpTerms];
      const float* right = &corner_by_term_[lesser(entry / 8, entry % 8) * kWarpTerms];
      float sum = 0;
      for (int i = 0; i < kWarpTerms; ++i) {
        for (int j = 0; j < kWarpTerms; ++j) sum += left[i] * solver_.inverse(i, j) * right[j];
      }
      const auto swell_px = [&](const float* by_term) {
        return by_term[kScaleX] * swell.x + by_term[kScaleY] * swell.y;
      };
      fit.covariance[entry] =
          variance * sum + swell_px(left) * swell_px(right) + (entry % 9 == 0 ? shape_variance : 0);
      if (entry < 4) fit.corners[entry] = marks_.pixel(entry);
      if (entry > 0) return;
      fit.outcome = PatternFit::kSettled;
      fit.is_stark = is_stark;
      fit.outlier_share =
          static_cast<float>(progress.outliers) / static_cast<float>(progress.samples);
      fit.grid_shift_px = grid_shift_px;
    });
  }

  TagPattern pattern_;
  PatternSamples samples_;
  ShadeMap shade_;
  GridCheck grid_check_;
  MisprintCheck misprint_check_;
  Solver solver_;
  PatternTerms terms_;
  std::array<TermBounds, kPatternTerms> bounds_;  ///< A table, so that threads do not part ways.
  CornerRays corners_;
  Landmarks marks_;
  std::array<TagPlane::Axes, 4> corner_axes_;  ///< As the last round began.
  std::array<Vec2, 4> corner_cells_px_;
  std::array<float, 8 * kWarpTerms> corner_by_term_;
};

}  // namespace tagd
