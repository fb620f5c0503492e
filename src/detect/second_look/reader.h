#pragma once

#include <cmath>
#include <cstdint>

#include "detect/second_look/cell_fit.h"
#include "detect/second_look/erasures.h"
#include "detect/second_look/glare.h"
#include "detect/second_look/proposal.h"
#include "detect/second_look/rescue.h"

namespace tagd::second_look {

/// Takes a proposal to a tag. One team shares one of these; in a kernel it lies in shared memory.
class ProposalReader {
 public:
  /// `place` is in the shortlist. Writes `reading` only if it finds a tag.
  template <typename Team>
  TAGD_HOST_DEVICE bool read(const Team& team, const GrayView& image, const FrameLens& lens,
                             const CodebookView& book, const Proposals& proposals, ProposalKey key,
                             int place, Reading& reading) {
    const Proposal& proposal = proposals[key];
    const Restored* restored = key.is_restored ? &proposals.restored[key.suspect] : nullptr;
    Corners corners =
        key.is_restored ? unmapped(restored->crop.to_image, proposal.corners) : proposal.corners;
    // A restored crop is small, so a lens hardly bends it.
    team.for_each(1, [&](int) { lens_ = key.is_restored ? FrameLens() : lens; });
    const CodeMatch match = decode(team, key.is_restored ? restored->crop.view() : image, book,
                                   proposal.likeness, corners);
    if (match.found()) report(team, book, match, corners, restored, place, reading);
    return match.found();
  }

 private:
  /// With more blur, a cell's light is too unsure to tell glare or a cover from it.
  static constexpr float kMaxPlainBlurCells = 0.45F;
  static constexpr float kSharpLikeness = 1.8F;
  static constexpr float kMinPlainCellPx = 2.5F;
  static constexpr float kMinGlareCells = 3;
  static constexpr float kMaxOtherCells = 10;
  static constexpr float kMaxLightError = 0.3F;

  TAGD_HOST_DEVICE static bool has_large_cells(const CodebookView& book, const Corners& corners) {
    return area(corners) > squared(kMinPlainCellPx * static_cast<float>(book.border_cells));
  }

  [[nodiscard]] TAGD_HOST_DEVICE bool is_plain(const CodebookView& book,
                                               const Corners& corners) const {
    return fitter_.blur_cells() < kMaxPlainBlurCells && has_large_cells(book, corners);
  }

  /// Improves `corners`.
  template <typename Team>
  TAGD_HOST_DEVICE CodeMatch decode(const Team& team, const GrayView& image,
                                    const CodebookView& book, float likeness, Corners& corners) {
    constexpr int kCropSide = 56;
    const float beyond =
        (static_cast<float>(book.origin_cell()) + 0.5F) / static_cast<float>(book.border_cells);
    crop_.take(team, image, grown(bounds(corners), beyond, 2), kCropSide);
    if (!fitter_.fit(team, crop_, lens_, book,
                     likeness > kSharpLikeness && has_large_cells(book, corners), corners))
      return {};

    team.for_each_alike(book.cell_count(),
                        [&](int cell) { lights_[cell] = fitter_.lights()[cell]; });
    Damage damage = bits_.find_damage(team, lights_, book);
    const bool may_be_glare = is_plain(book, corners) && damage.may_be_pale &&
                              damage.cells > kMinGlareCells &&
                              damage.cells_elsewhere < kMaxOtherCells;
    if (may_be_glare && glare_.remove(team, book, fitter_, damage.middle, lights_))
      damage = bits_.find_damage(team, lights_, book);
    return bits_.read(team, lights_, book, damage, is_plain(book, corners));
  }

  template <typename Team>
  TAGD_HOST_DEVICE void report(const Team& team, const CodebookView& book, CodeMatch match,
                               const Corners& corners, const Restored* restored, int place,
                               Reading& reading) {
    Circumstances& seen = reading.circumstances;
    team.for_each(kMaxTagCells, [&](int y) {
      seen.hidden_rows[y] = is_plain(book, corners) && restored == nullptr && y < book.total_cells
                                ? hidden_in_row(book, match, y)
                                : 0;
      if (y > 0) return;
      seen.streak_px = restored != nullptr ? restored->streak_px() : 0;
      seen.to_frame = restored != nullptr ? restored->crop.to_image : Grid{{0, 0}, {1, 0}, {0, 1}};
      reading.find = {
          .corners = turned(corners, match.quarter_turns()),
          .corner_sigma_px = 0,
          .margin = 0.5F * (fitter_.level_of(1) - fitter_.level_of(0)),
          .id = static_cast<std::uint16_t>(match.id()),
          .codebook = static_cast<std::uint8_t>(book.index),
          .hamming = static_cast<std::uint8_t>(lesser(match.hamming(), book.max_hamming)),
          .view = static_cast<std::int16_t>(kMaxViews + place),
          .strays = 0};
    });
    if (restored == nullptr) return;
    draw_cells(team, book, corners, restored->crop);
    restored->cancel_echoes(team, crop_.levels, reading.restored);
  }

  /// The cells in a row of the upright tag that are not what its code says.
  [[nodiscard]] TAGD_HOST_DEVICE std::uint16_t hidden_in_row(const CodebookView& book,
                                                             CodeMatch match, int y) const {
    const int side = book.total_cells;
    std::uint32_t white = book.white_border_rows[y];
    for (int bit = 0; bit < book.bits; ++bit) {
      const Cell at = book.cell(book.cell_of_bit[bit]);
      if (at.y == y) white |= static_cast<std::uint32_t>(book.codes[match.id()] >> bit & 1) << at.x;
    }
    std::uint32_t hidden = 0;
    for (int x = 0; x < side; ++x) {
      Cell read{x, y};
      for (int turn = 0; turn < match.quarter_turns(); ++turn) read = {side - 1 - read.y, read.x};
      const float error =
          fitter_.lights()[read.y * side + read.x] - static_cast<float>(white >> x & 1);
      hidden |= static_cast<std::uint32_t>(std::abs(error) > kMaxLightError) << x;
    }
    return static_cast<std::uint16_t>(hidden & book.known_rows[y]);
  }

  /// Sets the levels of crop_ to those of `ground`, with the cells that were read drawn over them.
  template <typename Team>
  TAGD_HOST_DEVICE void draw_cells(const Team& team, const CodebookView& book,
                                   const Corners& corners, const Crop& ground) {
    const Homography to_crop(corners);
    const auto origin = static_cast<float>(book.origin_cell());
    const auto side = static_cast<float>(book.total_cells);
    team.for_grid(Crop::kStride, Crop::kStride, [&](int y, int x) {
      const Vec2 at = to_crop.inverse(to_vec2(x, y)) * static_cast<float>(book.border_cells) +
                      Vec2{origin, origin};
      std::uint8_t& level = crop_.levels[y * Crop::kStride + x] =
          ground.levels[y * Crop::kStride + x];
      if (!all_of(at.x >= 0, at.y >= 0, at.x < side, at.y < side)) return;
      const float light =
          lights_[static_cast<int>(at.y) * book.total_cells + static_cast<int>(at.x)];
      level = static_cast<std::uint8_t>(
          clamped(fitter_.level_of(light > 0.5F ? 1.0F : 0.0F), 0.0F, 255.0F));
    });
  }

  FrameLens lens_;
  Crop crop_;
  CellFitter fitter_;
  CellLights lights_;
  GlareRemover glare_;
  ErasureReader bits_;
};

}  // namespace tagd::second_look
