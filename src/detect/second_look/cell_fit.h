#pragma once

#include <array>
#include <cmath>

#include "detect/core/codebook.h"
#include "detect/core/gray.h"
#include "detect/core/sampler.h"
#include "detect/pattern/least_squares.h"
#include "detect/pattern/pattern_model.h"
#include "detect/pattern/tag_plane.h"
#include "detect/second_look/cell_blur.h"
#include "detect/second_look/crop.h"
#include "detect/second_look/likeness.h"

namespace tagd::second_look {

/// The light of each cell of a tag, from 0 for black to 1 for white. A covered or glared cell may
/// lie between those, or beyond. By y * total_cells + x.
using CellLights = std::array<float, kMaxTagCells * kMaxTagCells>;

/// Reads a tag that is too blurred, small or damaged to be read cell by cell. It fits the corners,
/// the blur and the tone curve to the picture, and in turn the cells. No code guides it.
class CellFitter {
 public:
  /// Improves `corners`, which are in the image that the crop was taken from. Fails if the picture
  /// is not of black and white cells. `looks_sharp` only chooses where the fit starts.
  template <typename Team>
  TAGD_HOST_DEVICE bool fit(const Team& team, const Crop& crop, const FrameLens& lens,
                            const CodebookView& book, bool looks_sharp, Corners& corners) {
    if (!rays_.find(team, lens, corners)) return false;
    Corners& rays = rays_.rays;
    const CellSamples samples{book.total_cells};
    const auto border = static_cast<float>(book.border_cells);
    const float middle = 0.5F * static_cast<float>(book.total_cells - 1);
    team.for_each_alike(2 * samples.half_count(), [&](int i) {
      const Vec2 from_middle = samples.place(i) - Vec2{middle, middle};
      units_x_[i] = from_middle.x * (2 / border);
      units_y_[i] = from_middle.y * (2 / border);
    });
    team.for_each(kTerms, [&](int term) {
      bounds_[term] = bounds(term);
      if (term == 0) last_unit_ = middle * (2 / border);
    });
    float moved_cells = 1;
    TAGD_NO_UNROLL
    for (int round = 0;; ++round) {
      const Homography to_ray(rays);
      const auto ray_of = [&](Vec2 unit) { return to_ray(unit * 0.5F + Vec2{0.5F, 0.5F}); };
      sample(team, crop, lens, 2 * samples.half_count(), ray_of);
      if (round == 0 && !guess(team, book, looks_sharp)) return false;
      blur_.set(team, {terms_[kBlurX], terms_[kBlurY]}, terms_[kCorrelation]);
      blur_.apply(team, cells_, samples);
      blur_.gather(
          team, samples, [&](int i) { return counts(i) * (seen(i).light - blur_.light[i]); },
          forces_);
      fit_cells(team, book, round);
      const float settled_cells = blur_cells() < kSharpCells ? kSharpSettledCells : kSettledCells;
      if (round == kMaxRounds || moved_cells < settled_cells) break;
      // Glare, which is taken out later, harms many bits of a sharp tag.
      if ((round == kEarlyRound || round == kLateRound) && blur_cells() >= kSharpCells &&
          bits_from_a_code(team, book) > (round == kEarlyRound ? kEarlyWrongBits : kLateWrongBits))
        return false;

      blur_.apply(team, cells_, samples);
      moved_cells = step(team, samples);
      if (!(misfit_ <
            greater(kFirstMisfit - kMisfitPerRound * static_cast<float>(round), kMaxMisfit)))
        return false;
      team.for_each(4, [&](int i) {
        rays[i] = ray_of(unit_corner(i) - warp(terms_, unit_corner(i)) * (2 / border));
      });
      if (!is_proper_quad(rays)) return false;
    }
    TAGD_UNROLL
    for (int i = 0; i < 4; ++i) corners[i] = pixel_of(lens, rays[i]);
    scale_to_bits(team, book);
    return misfit_ < kMaxMisfit && is_proper_quad(corners);
  }

  [[nodiscard]] TAGD_HOST_DEVICE const CellLights& lights() const { return lights_; }

  /// The picture's level at the middle of a cell.
  [[nodiscard]] TAGD_HOST_DEVICE float level_at(Cell at, const CodebookView& book) const {
    return static_cast<float>(levels_[CellSamples{book.total_cells}.at_middle(at)]) /
           kUnitsPerLevel;
  }

  /// About the level that a large area of that light would have.
  [[nodiscard]] TAGD_HOST_DEVICE float level_of(float light) const {
    return (shades_.dark + (terms_[kBlack] + light * terms_[kContrast]) * shades_.range) /
           kUnitsPerLevel;
  }

  /// The blur's deviation, along the axis where it is larger.
  [[nodiscard]] TAGD_HOST_DEVICE float blur_cells() const {
    return greater(terms_[kBlurX], terms_[kBlurY]);
  }

 private:
  static constexpr float kUnitsPerLevel = 16;
  static constexpr int kMaxRounds = 9;
  // By these rounds, a blurred tag has at most so many wrong bits. Nine in ten other things have
  // more by the first, and nearly all by the second.
  static constexpr int kEarlyRound = 1;
  static constexpr int kEarlyWrongBits = 6;
  static constexpr int kLateRound = 4;
  static constexpr int kLateWrongBits = 4;
  static constexpr float kSettledCells = 0.015F;
  /// With less blur, the cells are read from rough corners too.
  static constexpr float kSharpCells = 0.45F;
  static constexpr float kSharpSettledCells = 0.12F;
  // The misfit must fall from the first of these to the last, so most that is no tag leaves early.
  static constexpr float kFirstMisfit = 0.4F;
  static constexpr float kMisfitPerRound = 0.04F;
  static constexpr float kMaxMisfit = 0.2F;
  static constexpr float kBorderPull = 0.07F;

  /// After those of the warp.
  enum Term : int {
    kBlurX = kWarpTerms,  ///< In cells.
    kBlurY,
    kCorrelation,
    kBlack,  ///< These two are in the scale of shades_.
    kContrast,
    kTone,  ///< From 0 for linear levels to about 0.5 for a gamma of 2.2.
    kTerms,
  };
  using Solver = LeastSquares<kTerms>;

  TAGD_HOST_DEVICE static TermBounds bounds(int term) {
    switch (term) {
      case kBlurX:
      case kBlurY:
        return {0.2F, 0.75F, 0.15F};
      case kCorrelation:
        return {-0.7F, 0.7F, 0.3F};
      case kBlack:
        return {-2.5F, 0.4F, 0.3F};
      case kContrast:
        return {0.6F, 7, 0.6F};
      case kTone:
        return {0, 0.6F, 0.15F};
      default:
        return {-0.4F, 0.4F, 0.4F};
    }
  }

  template <typename Team, typename Ray>
  TAGD_HOST_DEVICE void sample(const Team& team, const Crop& crop, const FrameLens& lens, int count,
                               Ray ray_of) {
    const Grid to_image = crop.to_image;
    const auto take = [&](auto project) {
      const auto place = [&](int i) {
        return to_image.inverse(project(ray_of({units_x_[i], units_y_[i]})));
      };
      sampler_.take(team, crop.view(), count, place, levels_);
    };
    if (lens.distorts()) {
      take([&](Vec2 ray) { return pixel_of(lens, ray); });
    } else {
      // This one vectorises.
      const Vec2 center = pixel_of(lens, {0, 0});
      const Vec2 focal = pixel_of(lens, {1, 1}) - center;
      take([=](Vec2 ray) { return center + Vec2{focal.x * ray.x, focal.y * ray.y}; });
    }
  }

  /// Takes each cell for as light as its middle.
  template <typename Team>
  TAGD_HOST_DEVICE bool guess(const Team& team, const CodebookView& book, bool looks_sharp) {
    const auto middle = [&](Cell at) {
      return levels_[CellSamples{book.total_cells}.at_middle(at)];
    };
    const Shades shades = Shades::of(team, book, middle);
    if (shades.range == 0) return false;
    team.for_each(CellField::kSize, [&](int i) {
      const int first = CellField::index({0, 0});
      const Cell own{i % CellField::kStride - first % CellField::kStride,
                     i / CellField::kStride - first / CellField::kStride};
      const Cell nearest{clamped(own.x, 0, book.total_cells - 1),
                         clamped(own.y, 0, book.total_cells - 1)};
      const bool is_known = own.x == nearest.x && own.y == nearest.y && book.is_known(nearest);
      cells_[i] =
          clamped((static_cast<float>(middle(nearest)) - shades.dark) / shades.range, 0.0F, 1.0F);
      const bool is_white = book.is_white_border(nearest);
      // The ring outside the corners may have been cut off.
      const float agreement = book.depth(nearest) >= 0 ? 1 : is_white ? cells_[i] : 1 - cells_[i];
      const float pull = is_known ? kBorderPull * agreement : 0;
      pulls_[i] = is_white ? pull : -pull;
      are_bits_[i] = changes_[i] = spread_[i] = 0;
    });
    int greys = 0;
    team.for_each(book.bits, [&](int bit) {
      const int i = CellField::index(book.cell(book.cell_of_bit[bit]));
      pulls_[i] = 0;
      are_bits_[i] = 1;
      constexpr float kGrey = 0.3F;
      greys += static_cast<int>(std::abs(cells_[i] - 0.5F) < kGrey);
    });
    const bool is_crisp = 8 * team.sum(greys) < book.bits || looks_sharp;
    team.for_each(1, [&](int) {
      shades_ = shades;
      terms_ = {};
      // From too much blur the fit finds its way, but not from too little.
      terms_[kBlurX] = terms_[kBlurY] = is_crisp ? 0.28F : 0.6F;
      // That much brings the shades nearer to each other than black and white are.
      terms_[kBlack] = is_crisp ? 0 : -0.45F;
      terms_[kContrast] = is_crisp ? 1 : 2.8F;
      terms_[kTone] = 0.2F;
    });
    return true;
  }

  /// 0 for a sample on the tag's outer edge, and otherwise 1.
  [[nodiscard]] TAGD_HOST_DEVICE float counts(int sample) const {
    return greater(units_x_[sample], units_y_[sample]) <= last_unit_ ? 1.0F : 0.0F;
  }

  struct Seen {
    float light;
    float by_tone;
  };

  /// A sample through the inverse of the tone curve, for which a parabola stands in.
  [[nodiscard]] TAGD_HOST_DEVICE Seen seen(int sample) const {
    const float level = (static_cast<float>(levels_[sample]) - shades_.dark) * (1 / shades_.range);
    const float bounded = clamped(level, -0.4F, 2.0F);
    const float bulge = bounded * bounded - bounded;
    const float per_contrast = 1 / terms_[kContrast];
    return {(level + terms_[kTone] * bulge - terms_[kBlack]) * per_contrast, bulge * per_contrast};
  }

  /// Gradient steps with momentum. Border cells are pulled to their colour, and from round to round
  /// the bits are pushed harder away from grey.
  template <typename Team>
  TAGD_HOST_DEVICE void fit_cells(const Team& team, const CodebookView& book, int round) {
    constexpr int kSteps = 5;
    constexpr float kRate = 1.4F;
    constexpr float kMomentum = 0.6F;
    constexpr float kPushPerRound = 0.05F;
    constexpr float kMaxPush = 0.2F;
    const auto for_cells = [&](auto body) {
      team.for_each_alike(CellField::count(book.total_cells),
                          [&](int i) { body(CellField::kFirst + i); });
    };
    const auto force_left = [&](int cell) {
      return forces_[cell] - blur_.overlap(1, spread_, cell);
    };
    const float push =
        blur_.own_overlap() * lesser(kPushPerRound * static_cast<float>(round), kMaxPush);
    for_cells([&](int cell) { changes_[cell] = speeds_[cell] = spread_[cell] = 0; });
    TAGD_NO_UNROLL
    for (int step = 0; step < kSteps; ++step) {
      for_cells([&](int cell) {
        const float light = cells_[cell];
        const float force =
            force_left(cell) + pulls_[cell] + push * are_bits_[cell] * (light - 0.5F);
        cells_[cell] = clamped(light + kRate * force + kMomentum * speeds_[cell], 0.0F, 1.0F);
        speeds_[cell] = cells_[cell] - light;
        changes_[cell] += speeds_[cell];
      });
      for_cells([&](int cell) { spread_[cell] = blur_.overlap(0, changes_, cell); });
    }
    // As light as it would be if it alone were free.
    team.for_grid(book.total_cells, book.total_cells, [&](int y, int x) {
      const int cell = CellField::index({x, y});
      lights_[y * book.total_cells + x] =
          cells_[cell] + force_left(cell) * (1 / blur_.own_overlap());
    });
  }

  /// Only ever a reason to stop, so it makes no false tag likelier.
  template <typename Team>
  [[nodiscard]] TAGD_HOST_DEVICE int bits_from_a_code(const Team& team,
                                                      const CodebookView& book) const {
    std::uint64_t word = 0;
    team.for_each(book.bits, [&](int bit) {
      word |= static_cast<std::uint64_t>(lights_[book.cell_of_bit[bit]] > 0.5F) << bit;
    });
    word = team.sum(word);
    int nearest = book.bits;
    for (int turns = 0; turns < 4; ++turns) {
      const std::uint64_t upright = book.turned(word, turns);
      team.for_each(book.code_count, [&](int id) {
        nearest = lesser(nearest, count_bits(book.codes[id] ^ upright));
      });
    }
    return team.least(nearest);
  }

  /// A grey margin drags the fitted white down, so this takes it from the bits.
  template <typename Team>
  TAGD_HOST_DEVICE void scale_to_bits(const Team& team, const CodebookView& book) {
    constexpr int kUnit = 256;
    constexpr float kLeastWhite = 0.65F;
    constexpr float kMostWhite = 1.5F;
    std::array<int, 2> sums{};
    team.for_each(book.bits, [&](int bit) {
      const float light = lights_[book.cell_of_bit[bit]];
      if (light > kLeastWhite && light < kMostWhite)
        sums = {sums[0] + kUnit, sums[1] + static_cast<int>(kUnit * light)};
    });
    sums = team.sums(sums);
    const float gain = static_cast<float>(sums[0] + kUnit) / static_cast<float>(sums[1] + kUnit);
    team.for_each_alike(book.cell_count(), [&](int cell) { lights_[cell] *= gain; });
  }

  /// One Gauss-Newton step with the cells held. Returns about how far it moved a corner, in cells,
  /// or 1 if the blur is still growing fast.
  template <typename Team>
  TAGD_HOST_DEVICE float step(const Team& team, CellSamples samples) {
    for (int first = 0; first < samples.count(); first += Solver::kBatchRows) {
      const int count = lesser(samples.count() - first, Solver::kBatchRows);
      team.for_each_alike(count, [&](int row) {
        const int i = first + row;
        const Seen own = seen(i);
        const float residual = own.light - blur_.light[i];
        const float root_weight = counts(i) / (1 + squared(2 * residual));  // Geman-McClure.
        const Vec2 by_shift = Vec2{blur_.by_shift_x[i], blur_.by_shift_y[i]} * root_weight;
        const float by_black = root_weight * (1 / terms_[kContrast]);
        TAGD_UNROLL
        for (int term = 0; term < kWarpTerms; ++term)
          solver_.columns[term][row] = dot(by_shift, warp_basis(term, {units_x_[i], units_y_[i]}));
        solver_.columns[kBlurX][row] = root_weight * blur_.by_blur_x[i];
        solver_.columns[kBlurY][row] = root_weight * blur_.by_blur_y[i];
        solver_.columns[kCorrelation][row] = root_weight * blur_.by_correlation[i];
        solver_.columns[kBlack][row] = by_black;
        solver_.columns[kContrast][row] = by_black * blur_.light[i];
        solver_.columns[kTone][row] = -root_weight * own.by_tone;
        solver_.columns[Solver::kResidual][row] = root_weight * residual;
      });
      solver_.add(team, count, first == 0);
    }
    solver_.solve(team, [&](int term, float) { return squared(0.2F / bounds_[term].stride); });
    float moved = 0;
    for (int term = 0; term < kWarpTerms; ++term) moved += squared(solver_.solution(term));
    team.for_each(kTerms, [&](int term) {
      // The cells have taken up a part of the error, and will give it back.
      constexpr float kOvershoot = 1.45F;
      const TermBounds limit = bounds_[term];
      const float change =
          clamped(kOvershoot * solver_.solution(term), -limit.stride, limit.stride);
      terms_[term] =
          term < kWarpTerms ? change : clamped(terms_[term] + change, limit.low, limit.high);
      if (term == 0)
        misfit_ = std::sqrt(greater(solver_.remaining_squares(), 0.0F)) /
                  static_cast<float>(2 * samples.side - 1);
    });
    constexpr float kFastGrowthCells = 0.1F;
    return greater(solver_.solution(kBlurX), solver_.solution(kBlurY)) > kFastGrowthCells
               ? 1
               : std::sqrt(moved);
  }

  CornerRays rays_;
  Solver solver_;
  CellBlur blur_;
  PatternTerms terms_;
  std::array<TermBounds, kTerms> bounds_;  ///< A table, so that threads do not part ways.
  Shades shades_;
  float misfit_;     ///< The RMS of the residuals, over the contrast.
  float last_unit_;  ///< Where the middle of the last cell is.
  // By sample. Its place is 1 at the corners.
  CellSamples::Values units_x_;
  CellSamples::Values units_y_;

  Sampler<CellSamples::kCapacity> sampler_;
  std::array<int, CellSamples::kCapacity> levels_;
  CellField cells_;
  CellField pulls_;
  CellField are_bits_;
  CellField forces_;  ///< How each cell should change, as the round began.
  CellField changes_;
  CellField speeds_;
  CellField spread_;  ///< The overlap of the changes along x.
  CellLights lights_;
};

}  // namespace tagd::second_look
