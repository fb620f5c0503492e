#include "service/review/series.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace tagd {
namespace {

constexpr int kSeriesDecimals = 3;
constexpr std::array kFigureNames = {"error_px", "tag_count", "latency_ms"};

std::array<float, 3> figures_of(const PlotSample& sample) {
  return {sample.error_px, static_cast<float>(sample.tag_count), sample.latency_ms};
}

struct Extremes {
  float least = std::numeric_limits<float>::infinity();
  float most = -std::numeric_limits<float>::infinity();

  /// NaN changes neither.
  void include(float value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
};

/// Keeps of each column the point that is furthest from the one before, so that no jump is lost.
class Path {
 public:
  void add(const PlotSample& sample, int column, std::int64_t break_us) {
    if (lines_.empty() || sample.position_us - last_us_ > break_us) {
      lines_.push_back({&sample});
      column_ = -1;
    } else if (std::vector<const PlotSample*>& line = lines_.back(); column > column_) {
      line.push_back(&sample);
      column_ = column;
    } else if (const PlotSample& before = *line[line.size() - 2];
               squared_distance(before, sample) > squared_distance(before, *line.back())) {
      line.back() = &sample;
    }
    last_us_ = sample.position_us;
  }

  void write(JsonWriter& json) const {
    for (const std::vector<const PlotSample*>& line : lines_) {
      json.open('[');
      for (const PlotSample* point : line) {
        json.open('[').integer(point->position_us).with_decimals(point->x_m, kSeriesDecimals);
        json.with_decimals(point->y_m, kSeriesDecimals).close(']');
      }
      json.close(']');
    }
  }

 private:
  static float squared_distance(const PlotSample& one, const PlotSample& other) {
    const float x_m = one.x_m - other.x_m;
    const float y_m = one.y_m - other.y_m;
    return x_m * x_m + y_m * y_m;
  }

  std::vector<std::vector<const PlotSample*>> lines_;
  int column_ = -1;
  std::int64_t last_us_ = 0;
};

}  // namespace

std::optional<int> Span::column_of(std::int64_t position_us) const {
  if (position_us < from_us || position_us > to_us) return std::nullopt;
  const auto share =
      static_cast<double>(position_us - from_us) / static_cast<double>(to_us - from_us + 1);
  return std::min(static_cast<int>(share * columns), columns - 1);
}

void PlotSample::set_pose(const FloorPose& pose) {
  x_m = static_cast<float>(pose.x_m);
  y_m = static_cast<float>(pose.y_m);
  yaw_rad = static_cast<float>(pose.yaw_rad);
}

void Series::add(const std::string& camera, PlotSample sample) {
  const std::size_t index = std::ranges::find(cameras_, camera) - cameras_.begin();
  if (index == kMaxCameras) return;
  if (index == cameras_.size()) {
    cameras_.push_back(camera);
    ordinals_.push_back(0);
  }
  sample.camera = static_cast<std::uint8_t>(index);
  sample.ordinal = ordinals_[index]++;
  has_robot_pose_ |= sample.is_robots;
  const auto is_left_out = [this](const PlotSample& any) { return any.ordinal % stride_ != 0; };
  if (samples_.size() == kMaxSamples && stride_ <= UINT8_MAX) {
    stride_ *= 2;
    std::erase_if(samples_, is_left_out);
  }
  if (samples_.size() < kMaxSamples && !is_left_out(sample)) samples_.push_back(sample);
}

void Series::drop_until(std::int64_t position_us) {
  while (!samples_.empty() && samples_.front().position_us <= position_us) samples_.pop_front();
}

const PlotSample* Series::pose_near(std::int64_t position_us, std::int64_t reach_us) const {
  const PlotSample* nearest = nullptr;
  for (const PlotSample& sample : samples_) {
    const std::int64_t gap_us = std::abs(sample.position_us - position_us);
    if (gap_us > reach_us || std::isnan(sample.x_m) || sample.is_robots != has_robot_pose_)
      continue;
    nearest = &sample;
    reach_us = gap_us;
  }
  return nearest;
}

void Series::write_plots(JsonWriter& json, const Span& span) const {
  using Column = std::array<Extremes, kFigureNames.size()>;
  std::vector plots(cameras_.size(), std::vector<Column>(span.columns));
  for (const PlotSample& sample : samples_) {
    const std::optional<int> column = span.column_of(sample.position_us);
    if (!column) continue;
    const std::array figures = figures_of(sample);
    for (std::size_t i = 0; i < figures.size(); ++i)
      plots[sample.camera][*column][i].include(figures[i]);
  }
  json.open('[');
  for (std::size_t camera = 0; camera < cameras_.size(); ++camera) {
    json.open('{').key("camera").text(cameras_[camera]);
    for (std::size_t i = 0; i < kFigureNames.size(); ++i) {
      json.key(kFigureNames[i]).open('[');
      for (int column = 0; column < span.columns; ++column) {
        const auto [least, most] = plots[camera][column][i];
        if (least > most) continue;
        json.open('[').integer(column).with_decimals(least, kSeriesDecimals);
        json.with_decimals(most, kSeriesDecimals).close(']');
      }
      json.close(']');
    }
    json.close('}');
  }
  json.close(']');
}

void Series::write_paths(JsonWriter& json, const Span& span, std::int64_t break_us) const {
  break_us = std::max(break_us, (span.to_us - span.from_us) / span.columns);
  std::vector<Path> paths(cameras_.size());
  for (const PlotSample& sample : samples_) {
    if (std::isnan(sample.x_m) || sample.is_robots != has_robot_pose_) continue;
    if (const std::optional<int> column = span.column_of(sample.position_us))
      paths[sample.is_robots ? 0 : sample.camera].add(sample, *column, break_us);
  }
  json.open('[');
  for (const Path& path : paths) path.write(json);
  json.close(']');
}

}  // namespace tagd
