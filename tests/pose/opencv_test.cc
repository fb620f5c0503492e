// OpenCV is the oracle for the lens models and for the planar solutions.

#include <gtest/gtest.h>

#include <opencv2/calib3d.hpp>

#include "detect/core/lens.h"
#include "tagd/calibration.h"
#include "tagd/pose_solver.h"
#include "tests/support/synthetic_poses.h"

namespace tagd {
namespace {

cv::Matx33d matrix_of(const Lens& lens) {
  return {lens.fx, 0, lens.cx, 0, lens.fy, lens.cy, 0, 0, 1};
}

std::vector<double> coefficients_of(const Lens& lens) {
  const auto& k = lens.coefficients;
  return {k.begin(), lens.model == LensModel::kFisheye ? k.begin() + 4 : k.end()};
}

std::vector<Lens> every_model() {
  const std::array all = {-0.2,  0.06, 1e-3, -2e-3, -5e-3, 0.1,
                          -0.02, 4e-3, 2e-3, -1e-3, 3e-3,  1e-3};
  std::vector<Lens> lenses;
  for (const int count : {0, 4, 5, 8, 12}) {
    lenses.push_back(wide_lens());
    lenses.back().coefficients = {};
    std::copy_n(all.begin(), count, lenses.back().coefficients.begin());
  }
  lenses.push_back(
      {1280, 800, LensModel::kFisheye, 600, 602, 640, 400, {0.03, -0.01, 4e-3, -1e-3}});
  return lenses;
}

template <typename Real>
void expect_agreement(const Lens& lens, double tolerance_px) {
  std::vector<cv::Point2d> pixels = {{lens.cx, lens.cy}, {lens.cx + 1, lens.cy}};
  for (int y = 0; y <= lens.height; y += 50) {
    for (int x = 0; x <= lens.width; x += 80) pixels.emplace_back(x, y);
  }
  const cv::Matx33d matrix = matrix_of(lens);
  const std::vector<double> k = coefficients_of(lens);
  const bool is_fisheye = lens.model == LensModel::kFisheye;
  std::vector<cv::Point2d> rays;
  if (is_fisheye) {
    cv::fisheye::undistortPoints(pixels, rays, matrix, k);
  } else {
    cv::undistortPoints(pixels, rays, matrix, k, cv::noArray(), cv::noArray(),
                        {cv::TermCriteria::COUNT, 500, 0});
  }

  const LensMap<Real> map(lens);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    typename LensMap<Real>::Vector ray;
    ASSERT_TRUE(map.unproject({Real(pixels[i].x), Real(pixels[i].y)}, ray)) << pixels[i];
    EXPECT_LT(cv::norm(cv::Point2d(ray.x, ray.y) - rays[i]) * lens.fx, 10 * tolerance_px);

    const std::vector<cv::Point3d> point = {{ray.x, ray.y, 1}};
    std::vector<cv::Point2d> theirs;
    cv::Mat_<double> slopes;
    if (is_fisheye) {
      cv::fisheye::projectPoints(point, theirs, cv::Vec3d(), cv::Vec3d(), matrix, k, 0, slopes);
    } else {
      cv::projectPoints(point, cv::Vec3d(), cv::Vec3d(), matrix, k, theirs, slopes);
    }
    typename LensMap<Real>::Jacobian ours;
    const auto pixel = map.project(ray, ours);
    EXPECT_LT(cv::norm(cv::Point2d(pixel.x, pixel.y) - theirs[0]), tolerance_px);
    const cv::Matx22d by_translation(
        slopes.colRange(is_fisheye ? 11 : 3, is_fisheye ? 13 : 5).clone());
    EXPECT_LT(
        cv::norm(by_translation - cv::Matx22d(ours.by_x.x, ours.by_y.x, ours.by_x.y, ours.by_y.y)),
        10 * tolerance_px);
  }
}

TEST(OpenCv, AgreesOnEveryLensModel) {
  for (const Lens& lens : every_model()) {
    expect_agreement<double>(lens, 1e-6);
    expect_agreement<float>(lens, 1e-3);
  }
}

TEST(OpenCv, WritesCalibrationsThatAreReadExactly) {
  for (const Lens& lens : every_model()) {
    for (const char* extension : {".yaml", ".xml", ".json"}) {
      cv::FileStorage file(extension, cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
      file.writeComment("written for a test");
      file << "image_size" << cv::Size(lens.width, lens.height) << "camera_matrix"
           << cv::Mat(matrix_of(lens)) << "distortion_coefficients"
           << cv::Mat(coefficients_of(lens), true) << "fisheye_model"
           << (lens.model == LensModel::kFisheye ? 1 : 0) << "image_points"
           << cv::Mat(3, 4, CV_32FC2, cv::Scalar(1, 2));
      EXPECT_EQ(parse_calibration(file.releaseAndGetString()).lens, lens) << extension;
    }
  }
}

TEST(OpenCv, FindsNoBetterPoses) {
  const Lens lens = wide_lens();
  const double half = kTagSizeM / 2;
  const std::vector<cv::Point3d> square = {
      {-half, half, 0}, {half, half, 0}, {half, -half, 0}, {-half, -half, 0}};
  PoseSolver solver({lens, {{kTagSizeM}}});
  Random random(4);
  for (int trial = 0; trial < 300; ++trial) {
    Detection tag = see_tag(lens, random_tag_pose(1, 8, 70, random)).value();
    add_noise(tag, 0.05, random);
    tag.corner_covariance = {};  // OpenCV weighs all corners alike.
    const TagPose ours = solver.solve({&tag, 1}, lens.width, lens.height).tags[0].value();

    std::vector<cv::Point2d> pixels;
    for (const Point corner : tag.corners) pixels.emplace_back(corner.x, corner.y);
    std::vector<cv::Mat> turns;
    std::vector<cv::Mat> shifts;
    cv::solvePnPGeneric(square, pixels, matrix_of(lens), coefficients_of(lens), turns, shifts,
                        false, cv::SOLVEPNP_IPPE_SQUARE);
    std::vector<double> errors_px;
    for (std::size_t i = 0; i < turns.size(); ++i) {
      cv::solvePnPRefineLM(square, pixels, matrix_of(lens), coefficients_of(lens), turns[i],
                           shifts[i]);
      std::vector<cv::Point2d> fitted;
      cv::projectPoints(square, turns[i], shifts[i], matrix_of(lens), coefficients_of(lens),
                        fitted);
      errors_px.push_back(cv::norm(fitted, pixels) / 2);
    }
    const auto [least, most] = std::ranges::minmax(errors_px);
    EXPECT_LT(ours.error_px, least + 0.005) << trial;
    if (ours.likelihood_ratio > 1e-3) {
      EXPECT_LT(ours.alternative_error_px, most + 0.01) << trial;
    }
  }
}

}  // namespace
}  // namespace tagd
