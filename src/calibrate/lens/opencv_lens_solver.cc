#include <opencv2/calib3d.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "calibrate/lens/lens_solver.h"

namespace tagd {
namespace {

using Matrix = cv::Mat_<double>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr int kStopRules = cv::TermCriteria::COUNT | cv::TermCriteria::EPS;

/// The views and the unknowns, as OpenCV takes them.
struct Problem {
  FitModel model = FitModel::kStandard;
  cv::Size size = {};
  std::vector<std::vector<cv::Point3f>> places = {};
  std::vector<std::vector<cv::Point2f>> pixels = {};
  Matrix camera = {};
  Matrix coefficients = {};
  std::vector<cv::Mat> rotations = {};
  std::vector<cv::Mat> translations = {};
};

/// How far the boards are from flat, in pixels, if the lens is purely equidistant.
double bow_px(const Problem& problem, double focal_px) {
  constexpr double kMaxAngleRad = 1.55;
  const cv::Point2d middle(problem.size.width / 2.0, problem.size.height / 2.0);
  double sum_px = 0;
  for (std::size_t view = 0; view < problem.places.size(); ++view) {
    std::vector<cv::Point2d> places;
    std::vector<cv::Point2d> rays;
    for (std::size_t i = 0; i < problem.places[view].size(); ++i) {
      const cv::Point2d bent = (cv::Point2d(problem.pixels[view][i]) - middle) / focal_px;
      const double angle_rad = std::max(norm(bent), 1e-9);
      if (angle_rad > kMaxAngleRad) return kInfinity;
      rays.push_back(bent * (std::tan(angle_rad) / angle_rad));
      places.emplace_back(problem.places[view][i].x, problem.places[view][i].y);
    }
    const cv::Mat map = cv::findHomography(places, rays);
    if (map.empty()) return kInfinity;
    cv::perspectiveTransform(places, places, map);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      sum_px += focal_px * norm(places[i] - rays[i]) / (1 + rays[i].dot(rays[i]));
    }
  }
  return sum_px;
}

/// cv::fisheye starts from a lens that spans 180 degrees, and often diverges for any other.
Matrix guess_fisheye(const Problem& problem) {
  const auto [width, height] = problem.size;
  double best_px = width;
  double least_bow_px = kInfinity;
  for (int step = 0; step < 20; ++step) {
    const double focal_px = 0.15 * std::max(width, height) * std::pow(1.12, step);
    const double bow = bow_px(problem, focal_px);
    if (bow < least_bow_px) best_px = focal_px;
    least_bow_px = std::min(least_bow_px, bow);
  }
  return Matrix(cv::Matx33d(best_px, 0, width / 2.0, 0, best_px, height / 2.0, 0, 0, 1));
}

void solve(Problem& problem, HighestPower highest) {
  const bool is_cut = highest == HighestPower::kZero;
  auto& [model, size, places, pixels, camera, coefficients, rotations, translations] = problem;
  if (model == FitModel::kFisheye) {
    camera = guess_fisheye(problem);
    coefficients = Matrix::zeros(4, 1);
    cv::fisheye::calibrate(places, pixels, size, camera, coefficients, rotations, translations,
                           cv::fisheye::CALIB_USE_INTRINSIC_GUESS | cv::fisheye::CALIB_FIX_SKEW |
                               cv::fisheye::CALIB_RECOMPUTE_EXTRINSIC |
                               (is_cut ? cv::fisheye::CALIB_FIX_K4 : 0),
                           {kStopRules, 60, 1e-7});
    return;
  }
  const bool is_rational = model == FitModel::kRational;
  cv::Mat all;  // OpenCV chooses how many.
  cv::calibrateCamera(places, pixels, size, camera, all, rotations, translations,
                      cv::CALIB_USE_LU | (is_rational ? cv::CALIB_RATIONAL_MODEL : 0) |
                          (is_cut ? cv::CALIB_FIX_K3 | cv::CALIB_FIX_K6 : 0),
                      {kStopRules, 60, 1e-9});
  coefficients = all.reshape(1, 1).colRange(0, is_rational ? 8 : 5).clone();
}

/// Sets the view's residuals. Returns what the view tells of fx, fy, cx, cy and the coefficients,
/// with its own pose left free: the inverse of a covariance.
Matrix reproject(const Problem& problem, std::size_t index, BoardView& view) {
  const std::vector<cv::Point3d> places(problem.places[index].begin(), problem.places[index].end());
  const int unknowns = 4 + static_cast<int>(problem.coefficients.total());
  const bool is_fisheye = problem.model == FitModel::kFisheye;
  std::vector<cv::Point2d> pixels;
  cv::Mat slopes;
  if (is_fisheye) {
    cv::fisheye::projectPoints(places, pixels, problem.rotations[index],
                               problem.translations[index], problem.camera, problem.coefficients, 0,
                               slopes);
  } else {
    cv::projectPoints(places, problem.rotations[index], problem.translations[index], problem.camera,
                      problem.coefficients, pixels, slopes);
  }
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    BoardCorner& corner = view.corners[i];
    corner.residual_px = {corner.pixel.x - pixels[i].x, corner.pixel.y - pixels[i].y};
  }
  const cv::Mat by_lens = slopes.colRange(cv::Range(0, unknowns) + (is_fisheye ? 0 : 6));
  const cv::Mat by_pose = slopes.colRange(cv::Range(0, 6) + (is_fisheye ? unknowns : 0));
  cv::Mat taken_by_pose;
  cv::solve(by_pose, by_lens, taken_by_pose, cv::DECOMP_SVD);
  const cv::Mat rest = by_lens - by_pose * taken_by_pose;
  return cv::Mat(rest.t() * rest);
}

double focal_sigma(Matrix information, const Lens& lens) {
  // A weak belief about the coefficients, since those of a rational model can cancel.
  for (int i = 4; i < information.rows; ++i) information(i, i) += 1e-4;
  Matrix covariance;
  if (cv::invert(information, covariance, cv::DECOMP_CHOLESKY) == 0) return kInfinity;
  return std::max(std::sqrt(covariance(0, 0)) / lens.fx, std::sqrt(covariance(1, 1)) / lens.fy);
}

Lens lens_of(const Problem& problem) {
  Lens lens = {
      .width = problem.size.width,
      .height = problem.size.height,
      .model = problem.model == FitModel::kFisheye ? LensModel::kFisheye : LensModel::kStandard,
      .fx = problem.camera(0, 0),
      .fy = problem.camera(1, 1),
      .cx = problem.camera(0, 2),
      .cy = problem.camera(1, 2)};
  std::copy(problem.coefficients.begin(), problem.coefficients.end(), lens.coefficients.begin());
  check_lens(lens);
  return lens;
}

}  // namespace

std::optional<LensSolution> solve_lens(std::span<BoardView> views, FrameSize size, FitModel model,
                                       HighestPower highest) try {
  Problem problem = {.model = model, .size = {size.width, size.height}};
  for (const BoardView& view : views) {
    problem.places.emplace_back();
    problem.pixels.emplace_back();
    for (const BoardCorner& corner : view.corners) {
      problem.places.back().emplace_back(corner.board_m.x, corner.board_m.y, 0);
      problem.pixels.back().emplace_back(corner.pixel.x, corner.pixel.y);
    }
  }
  solve(problem, highest);
  const Lens lens = lens_of(problem);
  Matrix information = reproject(problem, 0, views[0]);
  for (std::size_t i = 1; i < views.size(); ++i) information += reproject(problem, i, views[i]);
  return LensSolution{lens, focal_sigma(information, lens)};
} catch (const cv::Exception&) {
  return std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace tagd
