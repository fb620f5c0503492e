#include "draw/coverage.h"

#include <algorithm>
#include <cmath>

// Each edge adds, to the pixels that it crosses, how much it changes the coverage from one pixel of
// a row to the next. A running sum along the row then gives the coverage. Here pixel x spans x to
// x + 1.

namespace tagd {
namespace {

/// Adds a piece of an edge that lies within one pixel, or wholly beside the row.
void add_piece(std::span<float> row, double middle_x, double height) {
  if (middle_x >= static_cast<double>(row.size())) return;
  const double x = std::max(middle_x, 0.0);
  const auto pixel = static_cast<std::size_t>(x);
  const double left_share = x - static_cast<double>(pixel);
  row[pixel] += static_cast<float>(height * (1 - left_share));
  if (pixel + 1 < row.size()) row[pixel + 1] += static_cast<float>(height * left_share);
}

void add_row_crossing(std::span<float> row, double left, double right, double height) {
  if (left == right) return add_piece(row, left, height);
  const double end = std::min(right, static_cast<double>(row.size()));
  for (double x = left; x < end;) {
    const double next = std::min(end, std::max(std::floor(x) + 1, 0.0));
    add_piece(row, (x + next) / 2, height * (next - x) / (right - left));
    x = next;
  }
}

void add_edge(Image<float>& changes, Point from, Point to) {
  const double sign = from.y < to.y ? 1 : -1;
  if (sign < 0) std::swap(from, to);
  const auto x_at = [&](double y) {
    return from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
  };
  const double end = std::min<double>(to.y, changes.height);
  for (double y = std::max(from.y, 0.0); y < end;) {
    const double next = std::min(end, std::floor(y) + 1);
    const auto [left, right] = std::minmax({x_at(y), x_at(next)});
    add_row_crossing(changes.row(static_cast<int>(y)), left, right, sign * (next - y));
    y = next;
  }
}

/// Zeros, for the pixels of the frame that the shapes' bounding box touches.
Coverage bounding_box(std::span<const Quadrangle> shapes, int frame_width, int frame_height) {
  Point low = {HUGE_VAL, HUGE_VAL};
  Point high = {-HUGE_VAL, -HUGE_VAL};
  for (const Quadrangle& shape : shapes) {
    for (const Point corner : shape) {
      low = {std::min(low.x, corner.x), std::min(low.y, corner.y)};
      high = {std::max(high.x, corner.x), std::max(high.y, corner.y)};
    }
  }
  const auto pixel = [](double position, int limit) {
    return static_cast<int>(std::clamp<double>(position + 0.5, 0, limit));
  };
  const int left = pixel(low.x, frame_width);
  const int top = pixel(low.y, frame_height);
  const int width = pixel(high.x + 1, frame_width) - left;
  const int height = pixel(high.y + 1, frame_height) - top;
  if (width <= 0 || height <= 0) return {};
  return {left, top, Image<float>::filled(width, height, 0)};
}

}  // namespace

Coverage measure_coverage(std::span<const Quadrangle> shapes, int frame_width, int frame_height) {
  Coverage coverage = bounding_box(shapes, frame_width, frame_height);
  const auto in_box = [&](Point point) {
    return Point{point.x + 0.5 - coverage.left, point.y + 0.5 - coverage.top};
  };
  for (const Quadrangle& shape : shapes) {
    for (int side = 0; side < 4; ++side) {
      add_edge(coverage.shares, in_box(shape[side]), in_box(shape[(side + 1) % 4]));
    }
  }
  for (int y = 0; y < coverage.shares.height; ++y) {
    float sum = 0;
    for (float& share : coverage.shares.row(y)) {
      sum += share;
      share = std::min(std::abs(sum), 1.0F);
    }
  }
  return coverage;
}

}  // namespace tagd
