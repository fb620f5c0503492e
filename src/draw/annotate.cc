#include "draw/annotate.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "detect/core/gray_copy.h"
#include "detect/core/lens.h"
#include "draw/coverage.h"
#include "tagd/error.h"

namespace tagd {
namespace {

constexpr Rgb kShadowColor = {0, 0, 0};

constexpr std::string_view kSigns = "0123456789-.:";

/// Each sign is a stroke through points of a grid, written as x (0 to 4) and y (0 to 8, down). A
/// comma lifts the pen.
constexpr std::array<std::string_view, kSigns.size()> kStrokes = {
    "10 30 41 47 38 18 07 01 10",
    "12 30 38",
    "01 10 30 41 43 07 08 48",
    "01 10 30 41 43 34 24 34 45 47 38 18 07",
    "38 30 05 06 46",
    "40 00 04 13 33 44 47 38 18 07",
    "30 20 02 07 18 38 47 44 33 13 04",
    "00 40 18",
    "14 03 01 10 30 41 43 34 14 05 07 18 38 47 45 34",
    "18 28 46 41 30 10 01 04 15 35 44",
    "04 44",
    "27 28",
    "22 23,26 27",
};
constexpr double kDigitHeight = 8;
constexpr double kDigitWidth = 4;
constexpr double kDigitAdvance = 6.5;

/// A line with square ends, which fill the joint with the next line.
Quadrangle line(Point from, Point to, double width_px) {
  const double scale = width_px / 2 / std::max(std::hypot(to.x - from.x, to.y - from.y), 1e-9);
  const double x = (to.x - from.x) * scale;
  const double y = (to.y - from.y) * scale;
  return {{{from.x - x - y, from.y - y + x},
           {to.x + x - y, to.y + y + x},
           {to.x + x + y, to.y + y - x},
           {from.x - x + y, from.y - y - x}}};
}

void paint(RgbImage& picture, std::span<const Quadrangle> shapes, Rgb color) {
  const Coverage coverage = measure_coverage(shapes, picture.width, picture.height);
  for (int y = 0; y < coverage.shares.height; ++y) {
    for (int x = 0; x < coverage.shares.width; ++x) {
      const double share = coverage.shares.row(y)[x];
      Rgb& pixel = picture.row(coverage.top + y)[coverage.left + x];
      for (int channel = 0; channel < 3; ++channel) {
        pixel[channel] = std::lround(std::lerp(pixel[channel], color[channel], share));
      }
    }
  }
}

std::vector<Quadrangle> lettering(std::string_view digits, Point center, double height_px,
                                  double stroke_px) {
  const double unit_px = height_px / kDigitHeight;
  const double width = kDigitAdvance * static_cast<double>(digits.size() - 1) + kDigitWidth;
  Point origin = {center.x - unit_px * width / 2, center.y - height_px / 2};
  std::vector<Quadrangle> lines;
  for (const char digit : digits) {
    const std::string_view stroke = kStrokes.at(kSigns.find(digit));
    const auto point = [&](std::size_t at) {
      return Point{origin.x + unit_px * (stroke[at] - '0'),
                   origin.y + unit_px * (stroke[at + 1] - '0')};
    };
    for (std::size_t at = 3; at < stroke.size(); at += 3) {
      if (stroke[at - 1] != ',') lines.push_back(line(point(at - 3), point(at), stroke_px));
    }
    origin.x += unit_px * kDigitAdvance;
  }
  return lines;
}

void write(RgbImage& picture, std::string_view digits, Point center, double height_px) {
  paint(picture, lettering(digits, center, height_px, height_px / 2.4), kShadowColor);
  paint(picture, lettering(digits, center, height_px, height_px / 7), kIdColor);
}

void draw_tag(RgbImage& picture, const Detection& tag) {
  const auto [a, b, c, d] = tag.corners;
  const double side_px =
      std::sqrt(std::abs((c.x - a.x) * (d.y - b.y) - (c.y - a.y) * (d.x - b.x)) / 2);
  const double width_px = std::max(1.5, side_px / 40);
  paint(picture, std::array{line(b, c, width_px), line(c, d, width_px), line(d, a, width_px)},
        kOutlineColor);
  paint(picture, std::array<Quadrangle, 1>{line(a, b, width_px)}, kBottomEdgeColor);
  write(picture, std::to_string(tag.id), tag.center, std::max(10.0, side_px / 3.5));
}

RgbImage to_rgb(const FrameView& frame) {
  GrayImage gray = GrayImage::filled(frame.width, frame.height, 0);
  copy_as_gray(frame, gray.pixels.data());
  RgbImage picture = RgbImage::filled(frame.width, frame.height, {});
  for (std::size_t i = 0; i < gray.pixels.size(); ++i) picture.pixels[i].fill(gray.pixels[i]);
  return picture;
}

}  // namespace

RgbImage annotate(const FrameView& frame, std::span<const Detection> detections) {
  RgbImage picture = to_rgb(frame);
  for (const Detection& tag : detections) draw_tag(picture, tag);
  return picture;
}

void cross_out(RgbImage& picture, const Detection& tag) {
  const auto [a, b, c, d] = tag.corners;
  const double width_px = std::max(2.0, std::hypot(c.x - a.x, c.y - a.y) / 25);
  paint(picture, std::array<Quadrangle, 1>{line(a, c, width_px)}, kBottomEdgeColor);
  paint(picture, std::array<Quadrangle, 1>{line(b, d, width_px)}, kBottomEdgeColor);
}

void draw_time(RgbImage& picture, std::string_view time) {
  const double height_px = std::max(10.0, picture.height / 30.0);
  const double width_px =
      height_px * kDigitAdvance / kDigitHeight * static_cast<double>(time.size());
  write(picture, time, {(height_px + width_px) / 2, height_px}, height_px);
}

void draw_axes(RgbImage& picture, const Lens& lens, const Pose& tag_in_camera, double tag_size_m) {
  // In pieces, since a lens bends lines. They start clear of the id, and end outside the tag.
  constexpr int kFirstPiece = 2;
  constexpr int kPieces = 8;
  const double piece_m = tag_size_m / 10;
  const LensMap<double> map(lens);
  const RigidTransform camera_from_tag = RigidTransform::of(tag_in_camera);
  const double side_px = lens.fx * tag_size_m / tag_in_camera.translation_m[2];
  const double width_px = std::clamp(side_px / 30, 1.5, 12.0);
  for (int axis = 2; axis >= 0; --axis) {
    std::vector<Quadrangle> lines;
    Point previous;
    for (int piece = kFirstPiece; piece <= kPieces; ++piece) {
      Vector3 along = {};
      along[axis] = piece * piece_m;
      const auto [x, y, z] = camera_from_tag * along;
      if (z < piece_m || !map.reaches({x / z, y / z})) break;
      const auto pixel = map.project({x / z, y / z});
      if (piece > kFirstPiece) lines.push_back(line(previous, {pixel.x, pixel.y}, width_px));
      previous = {pixel.x, pixel.y};
    }
    paint(picture, lines, kAxisColors[axis]);
  }
}

}  // namespace tagd
