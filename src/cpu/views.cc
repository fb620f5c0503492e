#include <algorithm>
#include <array>

#include "cpu/stages.h"

namespace tagd::cpu {
namespace {

template <int kScale>
void shrink_row(const std::uint8_t* __restrict source, std::ptrdiff_t stride_bytes, int width,
                std::uint8_t* __restrict row) {
  for (std::ptrdiff_t x = 0; x < width; ++x)
    row[x] = box_mean<kScale>(source + x * kScale, stride_bytes);
}

void make_row(const GrayView& image, ViewPlanes& planes, int y) {
  std::uint8_t* row = &planes.pixels[planes.pixel_offset(y)];
  const std::uint8_t* source = image.row(std::min(y, planes.height - 1) * planes.view.scale);
  with_scale(planes.view.scale, [&](auto scale) {
    shrink_row<scale.kValue>(source, image.stride_bytes, planes.width, row);
  });
  std::fill(row + planes.width, row + planes.padded_width(), row[planes.width - 1]);
}

/// `pick` is lesser or greater. Down the columns first, since that needs no shuffles.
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

}  // namespace

void make_view(const GrayView& image, ViewPlanes& planes, Strip& strip) {
  strip.patches_by_range = {};
  for (int top = strip.first_row; top < strip.end_row; top += kPatchSidePx) {
    for (int y = top; y < top + kPatchSidePx; ++y) make_row(image, planes, y);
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

void set_contrast_floors(Workspace& work) {
  std::array<std::array<int, kRangeBins>, kMaxViews> histograms{};
  for (const Strip& strip : work.strips) {
    for (int bin = 0; bin < kRangeBins; ++bin)
      histograms[strip.view][bin] += strip.patches_by_range[bin];
  }
  for (std::size_t view = 0; view < work.views.size(); ++view) {
    work.views[view].contrast_floor = contrast_floor(histograms[view].data());
  }
}

}  // namespace tagd::cpu
