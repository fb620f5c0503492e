#pragma once

#include <span>
#include <string>
#include <vector>

#include "draw/random_scene.h"
#include "tagd/detection.h"

// Frames that are hard in one way each, and comparisons with the truth.
namespace tagd {

template <typename Level>
GrayImage paint(int width, int height, Level level_at) {
  GrayImage image = GrayImage::filled(width, height, 0);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) image.row(y)[x] = static_cast<std::uint8_t>(level_at(x, y));
  }
  return image;
}

/// Every level is as likely as any other, in squares of `grain_px`.
GrayImage noise(int width, int height, std::uint64_t seed, int grain_px = 1);
GrayImage checkerboard(int width, int height, int square_px);
/// One black and one white arm, which cross every seam many times.
GrayImage spiral(int width, int height, int arm_px);
/// Black squares with gaps of one pixel: the most clusters that pass the filter.
GrayImage square_grid(int width, int height, int square_px);

/// Draws an upright tag with a cell of white around it, and returns its truth.
Detection paste_tag(GrayImage& image, Family family, int id, int left, int top, int cell_px);

/// Such as "tag36h11:7", sorted.
std::vector<std::string> names(std::span<const Detection> tags);

/// From each true corner to that of the nearest find with the same name, if any; sorted.
std::vector<double> corner_errors_px(std::span<const Detection> truth,
                                     std::span<const Detection> found);

}  // namespace tagd
