#include "detect/stage_pictures.h"

#include <algorithm>
#include <array>
#include <string>

namespace tagd {
namespace {

using Rgb = std::array<std::uint8_t, 3>;

Rgb gray(int level) {
  const auto channel = static_cast<std::uint8_t>(level);
  return {channel, channel, channel};
}

/// A bright colour that differs between neighbouring numbers.
Rgb color_of(std::uint32_t number) {
  const std::uint32_t mixed = (number + 1) * 0x9e3779b1U;
  const auto channel = [mixed](int shift) {
    return static_cast<std::uint8_t>(mixed >> shift | 0x40);
  };
  return {channel(24), channel(17), channel(10)};
}

class Canvas {
 public:
  /// `background` gives the colour of the pixel at an index.
  template <typename Background>
  Canvas(std::string name, const ViewTrace& view, Background background)
      : picture_{std::move(name), view.width, view.height, {}} {
    for (std::size_t i = 0; i < view.pixels.size(); ++i) {
      const Rgb color = background(i);
      picture_.rgb.insert(picture_.rgb.end(), color.begin(), color.end());
    }
  }

  void plot(int x, int y, Rgb color) {
    if (x < 0 || y < 0 || x >= picture_.width || y >= picture_.height) return;
    std::ranges::copy(color, picture_.rgb.begin() + 3 * (std::ptrdiff_t{y} * picture_.width + x));
  }

  void line(Vec2 from, Vec2 to, Rgb color) {
    const int steps = 1 + static_cast<int>(length(to - from));
    for (int i = 0; i <= steps; ++i) {
      const Vec2 at = from + (to - from) * (static_cast<float>(i) / static_cast<float>(steps));
      plot(rounded(at.x), rounded(at.y), color);
    }
  }

  StagePicture take() { return std::move(picture_); }

 private:
  StagePicture picture_;
};

void draw_view(const Trace& trace, int index, View view, std::vector<StagePicture>& pictures) {
  const ViewTrace& planes = trace.views[index];
  const auto name = [&](const char* stage) { return stage + ("-view" + std::to_string(index)); };
  const auto dimmed = [&](std::size_t i) { return gray(planes.pixels[i] / 3); };
  Canvas pixels(name("1-gray"), planes, [&](std::size_t i) { return gray(planes.pixels[i]); });
  Canvas colors(name("2-threshold"), planes, [&](std::size_t i) { return gray(planes.colors[i]); });
  Canvas blobs(name("3-label"), planes, [&](std::size_t i) {
    return planes.blobs[i] == 0 ? gray(0) : color_of(planes.blobs[i]);
  });
  Canvas clusters(name("4-cluster"), planes, dimmed);
  Canvas order(name("5-order"), planes, dimmed);
  Canvas quads(name("6-fit"), planes, dimmed);

  for (const auto& [outline, cracks, points] : trace.outlines) {
    if (outline.view != index) continue;
    const Rgb color = color_of(outline.center_y2 << 15 | outline.center_x2);
    for (const Crack crack : cracks) clusters.plot(crack.x, crack.y, color);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const auto along = static_cast<std::uint8_t>(255 * i / points.size());
      order.plot((points[i].x + outline.center_x2) / 2, (points[i].y + outline.center_y2) / 2,
                 {255, along, 0});
    }
  }
  const auto in_view = [view](Vec2 at) {
    return (at - view.to_frame({0, 0})) * (1 / static_cast<float>(view.scale));
  };
  for (const Quad& quad : trace.quads) {
    if (quad.view != index) continue;
    for (int i = 0; i < 4; ++i) {
      quads.line(in_view(quad.corners[i]), in_view(quad.corners[(i + 1) % 4]), {0, 255, 0});
    }
  }
  for (Canvas* canvas : {&pixels, &colors, &blobs, &clusters, &order, &quads}) {
    pictures.push_back(canvas->take());
  }
}

}  // namespace

std::vector<StagePicture> draw_trace(const Trace& trace, std::span<const View> views) {
  std::vector<StagePicture> pictures;
  for (int index = 0; index < std::ssize(views); ++index)
    draw_view(trace, index, views[index], pictures);
  return pictures;
}

}  // namespace tagd
