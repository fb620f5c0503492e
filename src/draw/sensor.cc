#include "draw/sensor.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "draw/random.h"
#include "tagd/error.h"

namespace tagd {
namespace {

constexpr int kLightSteps = 16 * 1024;

/// A Gaussian blur, a row at a time. The pixels at the image's edge repeat beyond it.
class RowBlur {
 public:
  RowBlur(const LightImage& image, double sigma_px)
      : image_(image),
        radius_(static_cast<int>(std::ceil(3.5 * sigma_px))),
        weights_(2 * radius_ + 1, 1),
        padded_(image.width + 2 * radius_),
        blurred_(image.width) {
    for (int offset = 1; offset <= radius_; ++offset) {
      weights_[radius_ - offset] = weights_[radius_ + offset] =
          static_cast<float>(std::exp(-offset * offset / (2 * sigma_px * sigma_px)));
    }
    const float total = std::accumulate(weights_.begin(), weights_.end(), 0.0F);
    for (float& weight : weights_) weight /= total;
  }

  /// Lasts until the next call.
  std::span<const float> row(int y) {
    const std::span<float> middle = std::span(padded_).subspan(radius_, image_.width);
    weigh(middle,
          [&](int tap) { return image_.row(std::clamp(y + tap - radius_, 0, image_.height - 1)); });
    std::fill_n(padded_.begin(), radius_, middle.front());
    std::fill_n(padded_.rbegin(), radius_, middle.back());
    weigh(blurred_, [&](int tap) { return std::span(padded_).subspan(tap); });
    return blurred_;
  }

 private:
  void weigh(std::span<float> sums, const auto& row_of_tap) const {
    std::ranges::fill(sums, 0.0F);
    for (int tap = 0; tap < std::ssize(weights_); ++tap) {
      const float weight = weights_[tap];
      const std::span<const float> values = row_of_tap(tap);
      for (std::size_t x = 0; x < sums.size(); ++x) sums[x] += weight * values[x];
    }
  }

  const LightImage& image_;
  int radius_;
  std::vector<float> weights_;
  std::vector<float> padded_;
  std::vector<float> blurred_;
};

/// The mean of shifted copies, half a pixel apart. Each is a blend of four whole shifts.
LightImage streaked(const LightImage& still, Point streak_px) {
  const int copies = 1 + static_cast<int>(2 * std::hypot(streak_px.x, streak_px.y));
  std::map<std::pair<int, int>, float> weights;
  for (int copy = 0; copy < copies; ++copy) {
    const double share = (copy + 0.5) / copies - 0.5;
    const Point shift{share * streak_px.x, share * streak_px.y};
    for (int corner = 0; corner < 4; ++corner) {
      const int x = static_cast<int>(std::floor(shift.x)) + corner % 2;
      const int y = static_cast<int>(std::floor(shift.y)) + corner / 2;
      weights[{x, y}] +=
          static_cast<float>((1 - std::abs(x - shift.x)) * (1 - std::abs(y - shift.y)) / copies);
    }
  }
  LightImage moving = LightImage::filled(still.width, still.height, 0);
  for (int y = 0; y < still.height; ++y) {
    const std::span<float> sums = moving.row(y);
    for (const auto& [shift, weight] : weights) {
      const std::span<const float> row =
          still.row(std::clamp(y + shift.second, 0, still.height - 1));
      for (int x = 0; x < still.width; ++x)
        sums[x] += weight * row[std::clamp(x + shift.first, 0, still.width - 1)];
    }
  }
  return moving;
}

std::vector<std::uint8_t> tone_curve(double gamma) {
  std::vector<std::uint8_t> levels(kLightSteps);
  for (int step = 1; step < kLightSteps; ++step) {
    const double light = (step + 0.5) / kLightSteps;
    levels[step] = static_cast<std::uint8_t>(std::lround(255 * std::pow(light, 1 / gamma)));
  }
  return levels;
}

}  // namespace

GrayImage expose(const LightImage& light, const Sensor& sensor, std::uint64_t noise_seed) {
  if (!(sensor.blur_sigma_px >= 0 && sensor.gamma > 0)) {
    throw InputError("a sensor needs a blur of at least 0 and a gamma above 0");
  }
  const auto gain = static_cast<float>(sensor.exposure * kLightSteps);
  const auto noise_steps = static_cast<float>(sensor.noise_sigma_levels / 255 * kLightSteps);
  const std::vector<std::uint8_t> levels = tone_curve(sensor.gamma);
  const bool moves = sensor.streak_px != Point{};
  const LightImage moving = moves ? streaked(light, sensor.streak_px) : LightImage{};
  RowBlur blur(moves ? moving : light, sensor.blur_sigma_px);
  Random random(noise_seed);

  GrayImage image = GrayImage::filled(light.width, light.height, 0);
  for (int y = 0; y < image.height; ++y) {
    const std::span<const float> blurred = blur.row(y);
    const std::span<std::uint8_t> pixels = image.row(y);
    for (std::size_t x = 0; x < pixels.size(); ++x) {
      const float step = gain * blurred[x] + noise_steps * random.normal();
      pixels[x] = levels[static_cast<int>(std::clamp(step, 0.0F, kLightSteps - 1.0F))];
    }
  }
  return image;
}

}  // namespace tagd
