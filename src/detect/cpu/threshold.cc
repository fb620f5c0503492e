#include <algorithm>
#include <array>
#include <bit>

#include "detect/cpu/simd.h"
#include "detect/cpu/stages.h"

namespace tagd::cpu {
namespace {

constexpr int kMaxPatchColumns = kMaxFrameSidePx / kPatchSidePx;

/// A patch row's extremes over three rows, between two entries that change nothing.
using Extremes = std::array<std::uint8_t, kMaxPatchColumns + 2>;

template <auto kPick>
void widen_down(const ViewPlanes& planes, const std::uint8_t* patches, int row, Extremes& out) {
  const int columns = planes.patch_columns();
  const std::uint8_t* above = patches + planes.patch_offset(std::max(row - 1, 0));
  const std::uint8_t* own = patches + planes.patch_offset(row);
  const std::uint8_t* below =
      patches + planes.patch_offset(std::min(row + 1, planes.patch_rows() - 1));
#pragma omp simd
  for (int x = 0; x < columns; ++x) out[x + 1] = kPick(kPick(above[x], own[x]), below[x]);
  out[0] = own[0];
  out[columns + 1] = own[columns - 1];
}

/// The thresholds of a row of patches, pixel by pixel.
struct RowLevels {
  std::array<std::uint8_t, kMaxFrameSidePx> white_above;
  std::array<Word, kMaxFrameSidePx / kWordPx> known;

  RowLevels(const ViewPlanes& planes, int patch_row) {
    Extremes lows;
    Extremes highs;
    widen_down<lesser<std::uint8_t>>(planes, planes.source().patch_lows.data(), patch_row, lows);
    widen_down<greater<std::uint8_t>>(planes, planes.source().patch_highs.data(), patch_row, highs);
    std::array<std::uint8_t, kMaxFrameSidePx> contrasted;
    const ViewContrast contrast = planes.view.contrast;
    const std::uint8_t eighths = least_eighths(contrast);
    const auto floor = static_cast<std::uint8_t>(planes.contrast_floor);
    for (std::ptrdiff_t x = 0, columns = planes.patch_columns(); x < columns; ++x) {
      const std::uint8_t low = lesser(lesser(lows[x], lows[x + 1]), lows[x + 2]);
      const std::uint8_t high = greater(greater(highs[x], highs[x + 1]), highs[x + 2]);
      const std::uint8_t level = tagd::white_above(low, high, contrast);
      for (int i = 0; i < kPatchSidePx; ++i) {
        white_above[kPatchSidePx * x + i] = level;
        contrasted[kPatchSidePx * x + i] =
            static_cast<std::uint8_t>(has_contrast(low, high, floor, eighths));
      }
    }
    constexpr std::array<std::uint8_t, kWordPx> kZeros{};
    for (std::ptrdiff_t word = 0; word < planes.words; ++word) {
      known[word] = greater_bits(&contrasted[word * kWordPx], kZeros.data());
    }
    known[planes.words - 1] &= bits_through<Word>((planes.width - 1) % kWordPx);
  }
};

void threshold_rows(ViewPlanes& planes, Strip& strip) {
  std::uint32_t runs = 0;
  for (int top = strip.first_row; top < strip.end_row; top += kPatchSidePx) {
    const RowLevels levels(planes, top / kPatchSidePx);
    for (int y = top; y < std::min(top + kPatchSidePx, strip.end_row); ++y) {
      const std::uint8_t* pixels = &planes.source().pixels[planes.pixel_offset(y)];
      RowWord* row = planes.row(y);
      RowBits<Word> previous{};
      for (std::ptrdiff_t word = 0, words = planes.words; word < words; ++word) {
        const Word bright =
            greater_bits(pixels + word * kWordPx, &levels.white_above[word * kWordPx]);
        const RowBits<Word> bits{levels.known[word] & ~bright, levels.known[word] & bright};
        const Word starts = bits.known() & ~bits.same_as(bits.from_left(previous));
        row[word] = {bits, starts, runs};
        runs += std::popcount(starts);
        previous = bits;
      }
    }
  }
  strip.runs = runs;
}

}  // namespace

void threshold(ViewPlanes& planes, Strip& strip) {
  with_best_instructions([&](SoloTeam) { threshold_rows(planes, strip); });
}

}  // namespace tagd::cpu
