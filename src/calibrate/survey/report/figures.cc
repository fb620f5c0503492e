#include "calibrate/survey/report/figures.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "base/document/json_writer.h"
#include "base/text.h"

namespace tagd {
namespace {

/// An SVG of a fixed width, on which places are given in the units of what it shows.
class Drawing {
 public:
  static constexpr double kWidth = 900;

  /// `top_left` and `bottom_right` say which way the axes run.
  Drawing(Point top_left, Point bottom_right)
      : origin_(top_left),
        scale_{kWidth / (bottom_right.x - top_left.x),
               std::copysign(kWidth / (bottom_right.x - top_left.x), bottom_right.y - top_left.y)},
        height_((bottom_right.y - top_left.y) * scale_.y) {}

  /// Of the drawing's own units, so many make one of what it shows.
  [[nodiscard]] double scale() const { return scale_.x; }

  void line(Point from, Point to, std::string_view style) {
    add("line", style, place(from, "x1", "y1") + place(to, "x2", "y2"));
  }

  void dot(Point at, double radius, std::string_view style) {
    add("circle", style, place(at, "cx", "cy") + attribute("r", radius));
  }

  void label(Point at, std::string_view text, std::string_view style = "label") {
    add("text", style, place(at, "x", "y"), xml_text(as_utf8(text)));
  }

  void backdrop(std::string_view jpeg) {
    add("image", "backdrop",
        attribute("width", kWidth) + attribute("height", height_) +
            " href='data:image/jpeg;base64," + base64(jpeg) + '\'');
  }

  [[nodiscard]] std::string figure(const std::string& caption) const {
    return "<figure><svg role='img' viewBox='0 0 " + with_decimals(kWidth, 0) + ' ' +
           with_decimals(height_, 0) + "'>" + shapes_ + "</svg><figcaption>" +
           xml_text(as_utf8(caption)) + "</figcaption></figure>\n";
  }

 private:
  static std::string attribute(const char* name, double value) {
    return ' ' + std::string(name) + "='" + with_decimals(value, 1) + '\'';
  }

  [[nodiscard]] std::string place(Point at, const char* x, const char* y) const {
    return attribute(x, (at.x - origin_.x) * scale_.x) +
           attribute(y, (at.y - origin_.y) * scale_.y);
  }

  void add(const std::string& element, std::string_view style, const std::string& attributes,
           const std::string& text = {}) {
    shapes_.append('<' + element + " class='")
        .append(style)
        .append('\'' + attributes + '>' + text + "</" + element + '>');
  }

  Point origin_;
  Point scale_;
  double height_;
  std::string shapes_;
};

Point along(Point from, Point direction, double factor) {
  return {from.x + factor * direction.x, from.y + factor * direction.y};
}

Point from_above(const std::array<double, 3>& place) { return {place[0], place[1]}; }

/// Shows all the places, with y upwards, and is no taller than it is wide.
Drawing drawing_around(const std::vector<Point>& places, double least_margin) {
  const auto [left, right] = std::ranges::minmax(places, {}, &Point::x);
  const auto [bottom, top] = std::ranges::minmax(places, {}, &Point::y);
  const double margin = std::max(least_margin, 0.06 * std::max(right.x - left.x, top.y - bottom.y));
  const double half_width = std::max(right.x - left.x, 1.5 * (top.y - bottom.y)) / 2 + margin;
  const double middle = (left.x + right.x) / 2;
  return {{middle - half_width, top.y + margin}, {middle + half_width, bottom.y - margin}};
}

/// The nearest of 1, 2, 5, 10 and so on that is no larger.
double round_factor(double factor) {
  const double power = std::pow(10, std::floor(std::log10(std::clamp(factor, 1.0, 1e4))));
  return power * (factor >= 5 * power ? 5 : factor >= 2 * power ? 2 : 1);
}

}  // namespace

std::string field_figure(const SurveyResult& result) {
  constexpr std::size_t kMaxDots = 1500;
  const std::vector<Point> corners = {{0, 0},
                                      {result.field_length_m, 0},
                                      {result.field_length_m, result.field_width_m},
                                      {0, result.field_width_m}};
  std::vector<Point> places = result.places_m;
  if (result.field_length_m > 0 || places.empty())
    places.insert(places.end(), corners.begin(), corners.end());
  double largest_shift_m = 0;
  for (const SurveyedTag& tag : result.tags) {
    places.push_back(from_above(tag.place.pose.translation_m));
    if (!tag.has_moved) largest_shift_m = std::max(largest_shift_m, tag.shift_m);
  }
  Drawing drawing = drawing_around(places, 0.1);
  for (std::size_t i = 0; i < corners.size(); ++i)
    drawing.line(corners[i], corners[(i + 1) % corners.size()], "outline");
  for (std::size_t i = 0; i < result.places_m.size(); i += result.places_m.size() / kMaxDots + 1)
    drawing.dot(result.places_m[i], 1.5, "path");

  const double unit_m = 1 / drawing.scale();
  const double factor = round_factor(45 * unit_m / std::max(largest_shift_m, 1e-3));
  for (const SurveyedTag& tag : result.tags) {
    const Point at = from_above(tag.place.pose.translation_m);
    const Point ahead = along(from_above(tag.place.pose.transform({1, 0, 0})), at, -1);
    const char* style = tag.has_moved ? "moved" : tag.place.sigma ? "after" : "before";
    if (tag.typed) {
      const Point shift = along(at, from_above(tag.typed->translation_m), -1);
      const double longest = 120 * unit_m / std::max(std::hypot(shift.x, shift.y), 1e-9);
      drawing.line(at, along(at, shift, std::min(factor, longest)), style);
    }
    drawing.dot(at, 3.5, style);
    drawing.label(along(at, ahead, 14 * unit_m), std::to_string(tag.place.id));
  }
  return drawing.figure(
      "From above, with x to the right. Each number stands in front of its tag. " +
      (largest_shift_m > 0
           ? "A line shows which way the tag is from its typed place, " + with_decimals(factor, 0) +
                 " times enlarged. Red tags have moved, and grey ones were not measured. "
           : "") +
      "The small dots are where the frames were taken.");
}

std::string robot_figure(const SurveyResult& result) {
  // Forward is up.
  const auto place_of = [](const MountNumbers& mount) { return Point{-mount[1], mount[0]}; };
  const auto gaze_of = [](const MountNumbers& mount) {
    const double yaw_rad = mount[5] * std::numbers::pi / 180;
    return Point{-std::sin(yaw_rad), std::cos(yaw_rad)};
  };
  constexpr double kGazeM = 0.25;
  std::vector<Point> places = {{0, 0}};
  for (const SurveyedCamera& camera : result.cameras) {
    for (const MountNumbers& mount : {camera.mount->typed, camera.mount->found})
      places.insert(places.end(),
                    {place_of(mount), along(place_of(mount), gaze_of(mount), kGazeM)});
  }
  Drawing drawing = drawing_around(places, 0.1);
  drawing.line({0, -0.04}, {0, 0.1}, "outline");
  drawing.line({-0.04, 0}, {0.04, 0}, "outline");
  drawing.label({0, 0.12}, "forward");
  for (const SurveyedCamera& camera : result.cameras) {
    for (const auto& [mount, style] :
         {std::pair(camera.mount->typed, "before"), {camera.mount->found, "after"}}) {
      drawing.line(place_of(mount), along(place_of(mount), gaze_of(mount), kGazeM), style);
      drawing.dot(place_of(mount), 5, style);
    }
    drawing.label(along(place_of(camera.mount->found), gaze_of(camera.mount->found), kGazeM + 0.03),
                  camera.name);
  }
  return drawing.figure(
      "The robot from above, to scale. Each camera and its gaze is grey as typed, and blue as "
      "surveyed.");
}

std::string errors_figure(const SurveyedCamera& camera, std::string_view jpeg) {
  constexpr double kColumns = 16;
  struct Cell {
    Point sum_px;
    double sum_of_squares = 0;
    double count = 0;
  };
  const double side_px = camera.lens.width / kColumns;
  std::map<std::pair<double, double>, Cell> cells;
  double sum_of_squares = 0;
  for (const auto& [at, error] : camera.errors) {
    Cell& cell = cells[{std::floor(at.x / side_px), std::floor(at.y / side_px)}];
    const double square = error.x * error.x + error.y * error.y;
    cell = {along(cell.sum_px, error, 1), cell.sum_of_squares + square, cell.count + 1};
    sum_of_squares += square;
  }
  const double rms_px = std::sqrt(sum_of_squares / static_cast<double>(camera.errors.size()));
  const double factor = round_factor(0.3 * side_px / std::max(rms_px, 1e-3));

  Drawing drawing(
      {0, 0}, {static_cast<double>(camera.lens.width), static_cast<double>(camera.lens.height)});
  if (!jpeg.empty()) drawing.backdrop(jpeg);
  for (const auto& [index, cell] : cells) {
    const Point middle = {(index.first + 0.5) * side_px, (index.second + 0.5) * side_px};
    drawing.dot(middle, factor * drawing.scale() * std::sqrt(cell.sum_of_squares / cell.count),
                "spread");
    drawing.line(middle, along(middle, cell.sum_px, factor / cell.count), "moved");
  }
  return drawing.figure(camera.name + ": " + with_decimals(rms_px, 3) + " pixels over " +
                        std::to_string(camera.frames) +
                        " frames. Circles show the errors' size and lines their mean, " +
                        with_decimals(factor, 0) + " times enlarged.");
}

}  // namespace tagd
