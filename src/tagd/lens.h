#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>

#include "tagd/error.h"

namespace tagd {

enum class LensModel : std::uint8_t {
  /// OpenCV's: k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4. With all of them zero, it is a pinhole.
  kStandard,
  /// Equidistant, as cv::fisheye: k1 k2 k3 k4.
  kFisheye,
};

/// A camera's calibration, for raw frames. Pixel centres are at whole numbers.
struct Lens {
  /// Of the frames that were calibrated. Both are 0 if that is not known.
  int width = 0;
  int height = 0;
  LensModel model = LensModel::kStandard;
  double fx = 0;
  double fy = 0;
  double cx = 0;
  double cy = 0;
  /// In the model's order. Those that a calibration lacks are zero.
  std::array<double, 12> coefficients = {};

  bool operator==(const Lens&) const = default;
};

/// Throws InputError for values that no camera has.
inline void check_lens(const Lens& lens) {
  constexpr double kMaxMagnitude = 1e9;
  const auto is_number = [](double value) { return std::abs(value) < kMaxMagnitude; };
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw InputError(std::string("the calibration's ") + rule);
  };
  const auto& k = lens.coefficients;
  require((lens.width > 0 && lens.height > 0) || (lens.width == 0 && lens.height == 0),
          "width and height must be positive");
  require(is_number(lens.fx) && is_number(lens.fy) && lens.fx >= 1 && lens.fy >= 1,
          "focal lengths must be positive numbers of pixels");
  require(is_number(lens.cx) && is_number(lens.cy), "principal point must be finite");
  require(std::all_of(k.begin(), k.end(), is_number), "distortion coefficients must be finite");
  require(lens.model != LensModel::kFisheye ||
              std::all_of(k.begin() + 4, k.end(), [](double value) { return value == 0; }),
          "fisheye model takes only four coefficients");
}

/// The lens as it is for frames of this size: rescaled, if it was calibrated at another size of the
/// same shape (to within a pixel). Throws InputError for another shape, and, where the calibrated
/// size is not known, for a frame whose middle half does not hold the principal point.
inline Lens lens_for_frame(const Lens& lens, int width, int height) {
  const auto size = [](int x, int y) { return std::to_string(x) + " x " + std::to_string(y); };
  Lens result = lens;
  result.width = width;
  result.height = height;
  if (lens.width == width && lens.height == height) return result;

  if (lens.width == 0 || lens.height == 0) {
    if (std::abs(lens.cx / width - 0.5) < 0.25 && std::abs(lens.cy / height - 0.5) < 0.25) {
      return result;
    }
    throw InputError("the calibration gives no frame size, and its principal point is far from " +
                     ("the middle of this " + size(width, height) + " frame"));
  }

  const double scale_x = static_cast<double>(width) / lens.width;
  const double scale_y = static_cast<double>(height) / lens.height;
  if (std::abs(scale_x / scale_y - 1) * std::min(height, lens.height) >= 1) {
    throw InputError("the calibration is for " + size(lens.width, lens.height) +
                     " pixels, but the frame is " + size(width, height) +
                     ", which is another shape; calibrate the camera in the mode that it runs in");
  }
  result.fx *= scale_x;
  result.fy *= scale_y;
  result.cx = scale_x * (lens.cx + 0.5) - 0.5;
  result.cy = scale_y * (lens.cy + 0.5) - 0.5;
  return result;
}

}  // namespace tagd
