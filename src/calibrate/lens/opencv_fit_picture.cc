#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

#include "calibrate/lens/fit_picture.h"
#include "calibrate/lens/frame_coverage.h"
#include "calibrate/lens/verdict.h"
#include "detect/core/lens.h"

namespace tagd {
namespace {

/// The picture's width, and the most that the frame takes either way.
constexpr int kSidePx = 1280;
constexpr int kLegendPx = 72;
constexpr int kMagnification = 30;
constexpr int kFractionBits = 4;

// Red, green and blue.
const cv::Scalar kPaper(255, 255, 255);
const cv::Scalar kText(30, 30, 30);
const cv::Scalar kGrid(205, 205, 205);
const cv::Scalar kEmpty(255, 232, 180);
const cv::Scalar kNoRay(205, 170, 225);
const cv::Scalar kSmall(20, 110, 190);
const cv::Scalar kLarge(220, 40, 30);
constexpr double kLargePx = 0.5;

void draw_cells(cv::Mat& frame, const FrameCoverage& coverage) {
  const auto corner = [&](int column, int row) {
    return cv::Point(column * (frame.cols - 1) / FrameCoverage::kColumns,
                     row * (frame.rows - 1) / FrameCoverage::kRows);
  };
  for (int row = 0; row < FrameCoverage::kRows; ++row) {
    for (int column = 0; column < FrameCoverage::kColumns; ++column) {
      const cv::Point from = corner(column, row);
      const cv::Point to = corner(column + 1, row + 1);
      if (!coverage.holds(column, row)) cv::rectangle(frame, from, to, kEmpty, cv::FILLED);
      cv::rectangle(frame, from, to, kGrid);
    }
  }
}

void draw_fold(cv::Mat& frame, const Lens& lens, double scale) {
  constexpr int kStepPx = 4;
  const LensMap<double> map(lens);
  for (int y = 0; y < frame.rows; y += kStepPx) {
    for (int x = 0; x < frame.cols; x += kStepPx) {
      LensMap<double>::Vector ray;
      if (map.unproject({x / scale, y / scale}, ray)) continue;
      cv::rectangle(frame, cv::Rect(x, y, kStepPx, kStepPx), kNoRay, cv::FILLED);
    }
  }
}

void draw_corner(cv::Mat& frame, const BoardCorner& corner, double scale) {
  const cv::Point2d residual(corner.residual_px.x, corner.residual_px.y);
  const cv::Point2d at = cv::Point2d(corner.pixel.x, corner.pixel.y) * scale;
  const cv::Point2d tip = at + residual * kMagnification;
  const cv::Scalar& color = norm(residual) < kLargePx ? kSmall : kLarge;
  constexpr int kOne = 1 << kFractionBits;
  cv::line(frame, at * kOne, tip * kOne, color, 1, cv::LINE_AA, kFractionBits);
  cv::circle(frame, at * kOne, 3 * kOne / 2, color, cv::FILLED, cv::LINE_AA, kFractionBits);
}

void draw_legend(cv::Mat& legend, const LensFit& fit) {
  const auto write = [&](const std::string& text, cv::Point at) {
    constexpr double kScale = 0.48;
    cv::putText(legend, text, at, cv::FONT_HERSHEY_SIMPLEX, kScale, kText, 1, cv::LINE_AA);
    return cv::getTextSize(text, cv::FONT_HERSHEY_SIMPLEX, kScale, 1, nullptr).width;
  };
  write(summary_of(fit), {12, 26});
  int x = 12;
  const auto explain = [&](const cv::Scalar& color, const std::string& text) {
    cv::rectangle(legend, cv::Rect(x, 42, 16, 16), color, cv::FILLED);
    x += 52 + write(text, {x + 22, 55});
  };
  explain(kSmall, "a corner, and its error times " + std::to_string(kMagnification));
  explain(kLarge, "off by 0.5 px or more");
  explain(kEmpty, "the board was never here");
  explain(kNoRay, "the model gives no ray");
}

}  // namespace

FitPicture draw_fit(const LensFit& fit) {
  const Lens& lens = fit.lens;
  const double scale = static_cast<double>(kSidePx) / std::max(lens.width, lens.height);
  const cv::Size size(cvCeil(lens.width * scale - 1e-6), cvCeil(lens.height * scale - 1e-6));
  cv::Mat picture(size.height + kLegendPx, kSidePx, CV_8UC3, kPaper);
  cv::Mat frame = picture(cv::Rect({(kSidePx - size.width) / 2, 0}, size));
  draw_cells(frame, FrameCoverage(fit.views, {lens.width, lens.height}));
  draw_fold(frame, lens, scale);
  for (const BoardView& view : fit.views) {
    for (const BoardCorner& corner : view.corners) draw_corner(frame, corner, scale);
  }
  cv::Mat legend = picture.rowRange(size.height, picture.rows);
  draw_legend(legend, fit);
  return {picture.cols, picture.rows, {picture.datastart, picture.dataend}};
}

}  // namespace tagd
