#include <algorithm>
#include <array>
#include <cstring>

#include "detect/cpu/simd.h"
#include "detect/cpu/stages.h"

namespace tagd::cpu {
namespace {

/// As box_mean, for a box that is a word wide. Adding within words needs no shuffles.
template <typename Row>
std::uint8_t mean_of_words(const std::uint8_t* first, std::ptrdiff_t stride_bytes) {
  constexpr int kSide = sizeof(Row);
  constexpr Row kLowBytes = static_cast<Row>(0x00ff00ff);
  Row sums = kSide * kSide / 2;
  for (int y = 0; y < kSide; ++y) {
    Row row = 0;
    std::memcpy(&row, first + y * stride_bytes, kSide);
    sums += (row & kLowBytes) + (row >> 8 & kLowBytes);
  }
  return static_cast<std::uint16_t>(sums + (sums >> 16)) / (kSide * kSide);
}

template <int kScale>
void shrink_row(const std::uint8_t* __restrict source, std::ptrdiff_t stride_bytes, int width,
                std::uint8_t* __restrict row) {
  for (std::ptrdiff_t x = 0; x < width; ++x) {
    const std::uint8_t* first = source + x * kScale;
    row[x] = kScale == 2   ? mean_of_words<std::uint16_t>(first, stride_bytes)
             : kScale == 4 ? mean_of_words<std::uint32_t>(first, stride_bytes)
                           : box_mean<kScale>(first, stride_bytes);
  }
}

template <ViewFilter kFilter>
void filter_row(const std::uint8_t* __restrict above, const std::uint8_t* __restrict own,
                const std::uint8_t* __restrict below, int width, std::uint8_t* __restrict row) {
  for (std::ptrdiff_t x = 0; x < width; ++x)
    row[x] = filtered<kFilter>(above + x, own + x, below + x);
}

/// Makes a view's rows in order, from any first one. Beyond the view, its outer pixels repeat.
class RowMaker {
 public:
  RowMaker(const GrayView& image, ViewPlanes& planes, int first_row)
      : image_(image), planes_(planes) {
    if (planes.view.filter == ViewFilter::kNone) return;
    load(first_row - 1);
    load(first_row);
  }

  void make(int y) {
    std::uint8_t* row = &planes_.pixels[planes_.pixel_offset(y)];
    if (y >= planes_.height) {
      std::copy_n(row - planes_.padded_width(), planes_.width, row);
    } else if (planes_.view.filter == ViewFilter::kNone) {
      shrink(y, row);
    } else {
      load(y + 1);
      if (planes_.view.filter == ViewFilter::kSharpen) {
        filter_row<ViewFilter::kSharpen>(loaded(y - 1), loaded(y), loaded(y + 1), planes_.width,
                                         row);
      } else {
        filter_row<ViewFilter::kMedian>(loaded(y - 1), loaded(y), loaded(y + 1), planes_.width,
                                        row);
      }
    }
    std::fill(row + planes_.width, row + planes_.padded_width(), row[planes_.width - 1]);
  }

 private:
  void shrink(int y, std::uint8_t* row) const {
    with_scale(planes_.view.scale, [&](auto scale) {
      shrink_row<scale.kValue>(image_.row(y * scale.kValue), image_.stride_bytes, planes_.width,
                               row);
    });
  }

  std::uint8_t* loaded(int y) { return unfiltered_[(y + 1) % 3].data(); }

  void load(int y) {
    std::uint8_t* row = loaded(y);
    shrink(std::clamp(y, 0, planes_.height - 1), row + 1);
    row[0] = row[1];
    row[planes_.width + 1] = row[planes_.width];
  }

  const GrayView& image_;
  ViewPlanes& planes_;
  std::array<std::array<std::uint8_t, kMaxFrameSidePx + 2>, 3> unfiltered_;
};

/// `kPick` is lesser or greater. Down the columns first, since that needs no shuffles.
template <auto kPick>
void reduce_patches(const std::uint8_t* __restrict rows, std::ptrdiff_t width,
                    std::uint8_t* __restrict patches) {
  std::array<std::uint8_t, kMaxFrameSidePx> columns;
  for (std::ptrdiff_t x = 0; x < width; ++x) {
    columns[x] =
        kPick(kPick(rows[x], rows[x + width]), kPick(rows[x + 2 * width], rows[x + 3 * width]));
  }
  for (std::ptrdiff_t x = 0; x < width / kPatchSidePx; ++x) {
    patches[x] = kPick(kPick(columns[4 * x], columns[4 * x + 1]),
                       kPick(columns[4 * x + 2], columns[4 * x + 3]));
  }
}

void make_rows(const GrayView& image, ViewPlanes& planes, Strip& strip) {
  strip.patches_by_range = {};
  RowMaker rows_maker(image, planes, strip.first_row);
  for (int top = strip.first_row; top < strip.end_row; top += kPatchSidePx) {
    for (int y = top; y < top + kPatchSidePx; ++y) rows_maker.make(y);
    const int patch_row = top / kPatchSidePx;
    const std::uint8_t* rows = &planes.pixels[planes.pixel_offset(top)];
    std::uint8_t* lows = &planes.patch_lows[planes.patch_offset(patch_row)];
    std::uint8_t* highs = &planes.patch_highs[planes.patch_offset(patch_row)];
    reduce_patches<lesser<std::uint8_t>>(rows, planes.padded_width(), lows);
    reduce_patches<greater<std::uint8_t>>(rows, planes.padded_width(), highs);
    if (!samples_noise(patch_row, planes.height)) continue;
    for (int x = 0; x < planes.width / kPatchSidePx; ++x) {
      ++strip.patches_by_range[range_bin(lows[x], highs[x])];
    }
  }
}

}  // namespace

void make_view(const GrayView& image, ViewPlanes& planes, Strip& strip) {
  if (planes.original != nullptr) return;
  with_best_instructions([&](SoloTeam) { make_rows(image, planes, strip); });
}

void set_contrast_floors(Workspace& work) {
  std::array<std::array<int, kRangeBins>, kMaxViews> histograms{};
  for (const Strip& strip : work.strips) {
    for (int bin = 0; bin < kRangeBins; ++bin)
      histograms[strip.view][bin] += strip.patches_by_range[bin];
  }
  for (ViewPlanes& planes : work.views) {
    const int quiet_ranges = count_quiet_ranges(histograms[&planes.source() - work.views.data()]);
    planes.contrast_floor = contrast_floor(quiet_ranges, planes.view.contrast);
  }
}

}  // namespace tagd::cpu
