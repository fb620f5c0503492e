#pragma once

#include <array>
#include <vector>

#include "tagd/family.h"

namespace tagd {

/// A position in a frame: x right, y down, with pixel centres at whole numbers.
struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

struct Detection {
  Family family = Family::kTag36h11;
  int id = 0;
  int hamming = 0;    ///< Bits that were corrected.
  double margin = 0;  ///< Mean grey levels between the weaker colour's cells and the threshold.
  Point center = {};
  /// Bottom left, bottom right, top right and top left of the upright tag.
  std::array<Point, 4> corners = {};
  /// Of x0, y0, x1, ... y3, by rows, in square pixels: what noise and blur leave uncertain.
  std::array<double, 64> corner_covariance = {};
  double corner_sigma_px = 0;  ///< The root of the mean of that diagonal.
  /// Part of the pattern is hidden, bent or out of place, so a corner may be wrong. Mode::kBest
  /// notices more of that than the other modes do.
  bool covered = false;
  bool cut_off = false;  ///< A corner is at or past the frame's edge, and may be wrong.

  bool operator==(const Detection&) const = default;
};

struct DetectionResult {
  std::vector<Detection> detections;  ///< Sorted by family, id, then position.
  /// The frame needed more than the GPU's work buffers held. They grew and the frame was searched
  /// again, so it took longer, but no tag was lost.
  bool buffers_grew = false;
  int width = 0;  ///< Of the frame.
  int height = 0;
  double decode_ms = 0;  ///< For a JPEG: how much of the time went into decoding it.
};

}  // namespace tagd
