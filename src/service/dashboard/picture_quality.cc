#include "service/dashboard/picture_quality.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

namespace tagd {
namespace {

constexpr int kLinesPerSide = 80;
constexpr int kStretchPx = 32;
constexpr int kMinContrast = 24;
constexpr std::size_t kMinEdges = 8;
constexpr int kWhiteLevel = 250;

/// What a short stretch of a row or a column crosses.
struct Edge {
  int contrast;
  int steepest_step;
};

void add_edge(const std::uint8_t* pixel, std::ptrdiff_t step, std::vector<Edge>& edges) {
  int darkest = *pixel;
  int brightest = *pixel;
  int steepest = 0;
  for (int i = 1; i < kStretchPx; ++i, pixel += step) {
    const int next = pixel[step];
    darkest = std::min(darkest, next);
    brightest = std::max(brightest, next);
    steepest = std::max(steepest, std::abs(next - *pixel));
  }
  if (brightest - darkest >= kMinContrast) edges.push_back({brightest - darkest, steepest});
}

template <typename Number>
Number quantile(std::vector<Number> numbers, std::size_t percent) {
  const auto place = numbers.begin() + numbers.size() * percent / 100;
  std::nth_element(numbers.begin(), place, numbers.end());
  return *place;
}

std::optional<double> edge_width_px(const GrayView& gray) {
  std::array<std::vector<Edge>, 2> edges;  // Along rows, and along columns.
  for (int y = 0; y < gray.height; y += gray.height / kLinesPerSide + 1) {
    for (int x = 0; x + kStretchPx <= gray.width; x += kStretchPx) {
      add_edge(gray.row(y) + x, 1, edges[0]);
    }
  }
  for (int y = 0; y + kStretchPx <= gray.height; y += kStretchPx) {
    for (int x = 0; x < gray.width; x += gray.width / kLinesPerSide + 1) {
      add_edge(gray.row(y) + x, gray.stride_bytes, edges[1]);
    }
  }

  // Weak edges are mostly shading and noise.
  std::vector<int> contrasts;
  for (const std::vector<Edge>& one_way : edges) {
    for (const Edge& edge : one_way) contrasts.push_back(edge.contrast);
  }
  if (contrasts.empty()) return std::nullopt;
  const int least_contrast = quantile(contrasts, 95) / 2;

  std::optional<double> worst;
  for (const std::vector<Edge>& one_way : edges) {
    std::vector<double> widths;
    for (const auto& [contrast, steepest_step] : one_way) {
      if (contrast >= least_contrast) widths.push_back(1.0 * contrast / steepest_step);
    }
    if (widths.size() >= kMinEdges) worst = std::max(worst.value_or(0), quantile(widths, 50));
  }
  return worst;
}

class LevelCount {
 public:
  /// The part of this box that is in the picture.
  void add(const GrayView& gray, Point least, Point most) {
    const auto inside = [](double px, int size) {
      return static_cast<int>(std::clamp(px, 0.0, size - 1.0));
    };
    const int left = inside(least.x, gray.width);
    const int right = inside(most.x, gray.width);
    const int bottom = inside(most.y, gray.height);
    const int step = (right - left) / kLinesPerSide + 1;
    for (int y = inside(least.y, gray.height); y <= bottom; y += step) {
      for (int x = left; x <= right; x += step) {
        ++pixels_;
        sum_ += gray.row(y)[x];
        white_ += gray.row(y)[x] >= kWhiteLevel ? 1 : 0;
      }
    }
  }

  [[nodiscard]] double white_share() const { return white_ / pixels_; }
  [[nodiscard]] double mean() const { return sum_ / pixels_; }

 private:
  double pixels_ = 0;
  double sum_ = 0;
  double white_ = 0;
};

}  // namespace

PictureQuality measure_quality(const GrayView& gray, std::span<const Detection> tags) {
  LevelCount levels;
  if (tags.empty()) levels.add(gray, {0, 0}, {1.0 * gray.width, 1.0 * gray.height});
  for (const Detection& tag : tags) {
    const auto [leftmost, rightmost] = std::ranges::minmax(tag.corners, {}, &Point::x);
    const auto [highest, lowest] = std::ranges::minmax(tag.corners, {}, &Point::y);
    levels.add(gray, {leftmost.x, highest.y}, {rightmost.x, lowest.y});
  }
  return {edge_width_px(gray), levels.white_share(), levels.mean()};
}

}  // namespace tagd
