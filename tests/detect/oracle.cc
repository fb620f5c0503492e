#include "tests/detect/oracle.h"

#include <algorithm>
#include <array>
#include <map>

#include "detect/core/threshold.h"
#include "tests/detect/frames.h"

namespace tagd::oracle {
namespace {

/// Over the patches within `reach` of the given one, as far as there are pixels.
std::pair<int, int> extremes(const GrayImage& pixels, int column, int row, int reach) {
  int low = 255;
  int high = 0;
  for (int y = (row - reach) * kPatchSidePx; y < (row + reach + 1) * kPatchSidePx; ++y) {
    for (int x = (column - reach) * kPatchSidePx; x < (column + reach + 1) * kPatchSidePx; ++x) {
      if (x < 0 || y < 0 || x >= pixels.width || y >= pixels.height) continue;
      low = std::min<int>(low, pixels.row(y)[x]);
      high = std::max<int>(high, pixels.row(y)[x]);
    }
  }
  return {low, high};
}

void flood(const GrayImage& colors, BlobImage& blobs, int start_x, int start_y, int blob) {
  const int color = colors.row(start_y)[start_x];
  std::vector<std::pair<int, int>> open = {{start_x, start_y}};
  while (!open.empty()) {
    const auto [x, y] = open.back();
    open.pop_back();
    if (x < 0 || y < 0 || x >= colors.width || y >= colors.height) continue;
    if (colors.row(y)[x] != color || blobs.row(y)[x] != 0) continue;
    blobs.row(y)[x] = blob;
    open.insert(open.end(), {{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}});
    if (color == kWhitePixel) {
      open.insert(open.end(), {{x - 1, y - 1}, {x + 1, y - 1}, {x - 1, y + 1}, {x + 1, y + 1}});
    }
  }
}

std::map<std::pair<int, int>, std::vector<Crack>> clusters(const GrayImage& colors,
                                                           const BlobImage& blobs) {
  std::map<std::pair<int, int>, std::vector<Crack>> by_pair;
  const auto look = [&](int x, int y, int next_x, int next_y, Gradient to_next, Gradient back) {
    if (next_x == colors.width || next_y == colors.height) return;
    if (colors.row(y)[x] + colors.row(next_y)[next_x] != kBlackPixel + kWhitePixel) return;
    by_pair[std::minmax(blobs.row(y)[x], blobs.row(next_y)[next_x])].push_back(
        {x, y, colors.row(y)[x] == kBlackPixel ? to_next : back});
  };
  for (int y = 0; y < colors.height; ++y) {
    for (int x = 0; x < colors.width; ++x) {
      look(x, y, x + 1, y, Gradient::kRight, Gradient::kLeft);
      look(x, y, x, y + 1, Gradient::kDown, Gradient::kUp);
    }
  }
  return by_pair;
}

}  // namespace

GrayImage shrink(const GrayImage& frame, int scale) {
  return paint(frame.width / scale, frame.height / scale, [&](int x, int y) {
    double sum = 0;
    for (int i = 0; i < scale * scale; ++i)
      sum += frame.row(y * scale + i / scale)[x * scale + i % scale];
    return std::lround(sum / (scale * scale));
  });
}

GrayImage filter(const GrayImage& pixels, ViewFilter kind) {
  const auto at = [&](int x, int y) -> int {
    return pixels.row(std::clamp(y, 0, pixels.height - 1))[std::clamp(x, 0, pixels.width - 1)];
  };
  const auto median = [](std::array<int, 3> three) {
    std::ranges::sort(three);
    return three[1];
  };
  return paint(pixels.width, pixels.height, [&](int x, int y) {
    if (kind == ViewFilter::kNone) return at(x, y);
    const auto across = [&](int row) {
      return median({at(x - 1, row), at(x, row), at(x + 1, row)});
    };
    if (kind == ViewFilter::kMedian) return median({across(y - 1), across(y), across(y + 1)});
    const int around = at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1);
    return std::clamp((20 * at(x, y) - around + 8) / 16, 0, 255);
  });
}

GrayImage threshold(const GrayImage& pixels, ViewContrast contrast) {
  std::array<int, kRangeBins> histogram{};
  for (int row = 0; row < pixels.height / kPatchSidePx; row += 4) {
    for (int column = 0; column < pixels.width / kPatchSidePx; ++column) {
      const auto [low, high] = extremes(pixels, column, row, 0);
      ++histogram[range_bin(low, high)];
    }
  }
  const int floor = contrast_floor(count_quiet_ranges(histogram), contrast);
  return paint(pixels.width, pixels.height, [&](int x, int y) {
    const auto [low, high] = extremes(pixels, x / kPatchSidePx, y / kPatchSidePx, 1);
    if (!has_contrast(low, high, floor, least_eighths(contrast))) return kUnknownPixel;
    return pixels.row(y)[x] > white_above(low, high, contrast) ? kWhitePixel : kBlackPixel;
  });
}

BlobImage label(const GrayImage& colors) {
  BlobImage blobs = BlobImage::filled(colors.width, colors.height, 0);
  int count = 0;
  for (int y = 0; y < colors.height; ++y) {
    for (int x = 0; x < colors.width; ++x) {
      if (colors.row(y)[x] != kUnknownPixel && blobs.row(y)[x] == 0)
        flood(colors, blobs, x, y, ++count);
    }
  }
  return blobs;
}

std::vector<OutlineTrace> outlines(const GrayImage& colors, const BlobImage& blobs, int view) {
  std::vector<OutlineTrace> passed;
  for (const auto& [pair, cracks] : clusters(colors, blobs)) {
    ClusterSums sums;
    for (const Crack crack : cracks) sums.add(crack);
    if (!may_be_tag(sums, {.normal = true, .reversed = true})) continue;
    OutlineTrace trace{Outline(view, sums), cracks, {}};
    for (const Crack crack : cracks) {
      if (!trace.outline.keeps(crack)) continue;
      trace.points.push_back(IndexPoint::unordered(crack, trace.outline).with_angle());
    }
    if (trace.points.size() > kMaxOutlinePoints) trace.points.clear();
    std::ranges::sort(trace.points, {}, &IndexPoint::order);
    passed.push_back(std::move(trace));
  }
  return passed;
}

}  // namespace tagd::oracle
