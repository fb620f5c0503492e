#include "formats/ros/result_messages.h"

#include <tuple>

#include "base/document/json_writer.h"

namespace tagd {
namespace {

Point with_centres_at_halves(Point pixel) { return {pixel.x + 0.5, pixel.y + 0.5}; }

/// Takes (-1, 1), (1, 1), (1, -1) and (-1, -1) to the corners, and the origin to where their
/// diagonals cross. There each corner weighs as much as the triangle of the three others.
std::array<double, 9> homography_of(const std::array<Point, 4>& corners) {
  std::array<double, 9> matrix = {};
  for (std::size_t i = 0; i < 4; ++i) {
    const auto [a, b, c] =
        std::tie(corners[(i + 1) % 4], corners[(i + 2) % 4], corners[(i + 3) % 4]);
    const double weight = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
    const std::array pixel = {corners[i].x, corners[i].y, 1.0};
    const std::array square = {i == 1 || i == 2 ? 1.0 : -1.0, i < 2 ? 1.0 : -1.0, 1.0};
    for (std::size_t k = 0; k < 9; ++k) matrix.at(k) += weight * pixel.at(k / 3) * square.at(k % 3);
  }
  for (double& entry : matrix) entry /= matrix.back();
  return matrix;
}

}  // namespace

std::string detections_message(const RosHeader& header, std::span<const Detection> tags) {
  CdrWriter cdr;
  cdr.header(header).number<std::uint32_t>(tags.size());
  for (const Detection& tag : tags) {
    cdr.text(family_name(tag.family))
        .number<std::int32_t>(tag.id)
        .number<std::int32_t>(tag.hamming);
    cdr.number<float>(0).number<float>(static_cast<float>(tag.margin));  // Goodness is unused.
    const Point center = with_centres_at_halves(tag.center);
    std::array<Point, 4> corners;
    std::ranges::transform(tag.corners, corners.begin(), with_centres_at_halves);
    for (const Point point : {center, corners[0], corners[1], corners[2], corners[3]})
      cdr.number<double>(point.x).number<double>(point.y);
    cdr.numbers(homography_of(corners));
  }
  return cdr.take();
}

std::string pose_message(const RosHeader& header, const PoseEstimate& estimate) {
  return CdrWriter().header(header).pose(estimate.pose).numbers(estimate.covariance).take();
}

std::string diagnostics_message(std::chrono::nanoseconds stamp, std::span<const Diagnosis> parts) {
  CdrWriter cdr;
  cdr.header({stamp, ""}).number<std::uint32_t>(parts.size());
  for (const auto& [level, name, message, hardware, values] : parts) {
    cdr.number<std::uint8_t>(static_cast<std::uint8_t>(level));
    cdr.text(as_utf8(name)).text(as_utf8(message)).text(as_utf8(hardware));
    cdr.number<std::uint32_t>(values.size());
    for (const auto& [key, value] : values) cdr.text(key).text(as_utf8(value));
  }
  return cdr.take();
}

}  // namespace tagd
