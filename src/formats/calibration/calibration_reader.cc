#include "tagd/calibration.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/document/document.h"
#include "base/document/document_file.h"
#include "detect/core/lens.h"

namespace tagd {
namespace {

void set_pinhole(Lens& lens, std::span<const double> fx_fy_cx_cy) {
  lens.fx = fx_fy_cx_cy[0];
  lens.fy = fx_fy_cx_cy[1];
  lens.cx = fx_fy_cx_cy[2];
  lens.cy = fx_fy_cx_cy[3];
}

void set_matrix(Calibration& result, const Value& matrix) {
  const std::vector<double> k = matrix.numbers(9);
  if (k[0] == 0) matrix.refuse("has no focal length, so the camera was never calibrated");
  if (k[0] == 1 && k[4] == 1 && k[2] == 0 && k[5] == 0) {
    matrix.refuse("is the identity, so the camera was never calibrated");
  }
  if (k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1) {
    matrix.refuse("is not of the form fx 0 cx, 0 fy cy, 0 0 1; is it transposed?");
  }
  if (k[1] != 0) result.warnings.emplace_back("the camera matrix has a skew, which is ignored");
  set_pinhole(result.lens, std::array{k[0], k[4], k[2], k[5]});
}

/// The lens's model must be set.
void set_coefficients(Lens& lens, const Value& place) {
  std::vector<double> k = place.numbers();
  const bool is_fisheye = lens.model == LensModel::kFisheye;
  const std::size_t count = k.size();
  const bool is_standard_count =
      count == 0 || count == 5 || count == 8 || count == 12 || count == 14;
  const std::size_t used = is_fisheye ? 4 : lens.coefficients.size();
  k.resize(std::max(count, used));
  const bool has_more = std::any_of(k.begin() + used, k.end(), [](double x) { return x != 0; });
  if ((count != 4 && !is_standard_count) || (is_fisheye && has_more)) {
    place.refuse("has " + std::to_string(count) + " numbers, but the " +
                 (is_fisheye ? "fisheye model takes 4" : "standard model takes 4, 5, 8 or 12"));
  }
  if (has_more) place.refuse("describes a tilted sensor, which is not supported");
  std::copy_n(k.begin(), used, lens.coefficients.begin());
}

void set_size(Lens& lens, const Value& size) {
  if (size.find({"width", "height"})) {
    lens.width = size["width"].integer();
    lens.height = size["height"].integer();
    return;
  }
  const std::vector<Value> sides = size.items();
  if (sides.size() != 2) size.refuse("is not a width and a height");
  lens.width = sides[0].integer();
  lens.height = sides[1].integer();
}

[[noreturn]] void refuse_model(const Value& name, const std::string& supported) {
  name.refuse("is " + name.text() + ", a model that is not supported; tagd reads " + supported);
}

LensModel distortion_model(const Value& name) {
  for (const char* standard :
       {"plumb_bob", "rational_polynomial", "radtan", "rectilinear", "none"}) {
    if (name.text() == standard) return LensModel::kStandard;
  }
  if (name.text() == "equidistant" || name.text() == "fisheye") return LensModel::kFisheye;
  refuse_model(name, "plumb_bob, rational_polynomial, radtan, rectilinear, equidistant and none");
}

Calibration from_photonvision(const Value& file) {
  if (const auto model = file.find({"lensmodel"}); model && model->text() != "LENSMODEL_OPENCV") {
    refuse_model(*model, "LENSMODEL_OPENCV");
  }
  Calibration result;
  set_size(result.lens, file["resolution"]);
  set_matrix(result, file["cameraIntrinsics"]);
  set_coefficients(result.lens, file.at({"distCoeffs", "cameraExtrinsics"}));
  return result;
}

Calibration from_mrcal(const Value& file) {
  const Value model = file["lensmodel"];
  for (const int count : {0, 4, 5, 8, 12}) {
    const std::string name = count == 0 ? "PINHOLE" : "OPENCV" + std::to_string(count);
    if (model.text() != "LENSMODEL_" + name) continue;
    Calibration result;
    const std::vector<double> intrinsics = file["intrinsics"].numbers(4 + count);
    set_size(result.lens, file["imagersize"]);
    set_pinhole(result.lens, intrinsics);
    std::copy(intrinsics.begin() + 4, intrinsics.end(), result.lens.coefficients.begin());
    return result;
  }
  refuse_model(model, "LENSMODEL_PINHOLE and LENSMODEL_OPENCV4, 5, 8 and 12");
}

Calibration from_kalibr(const Value& file, std::string_view name) {
  Calibration result;
  if (name.empty() && file.find({"cam1"})) {
    result.warnings.emplace_back("the file has several cameras and none was chosen; using cam0");
  }
  const Value camera = file[name.empty() ? "cam0" : name];
  if (const Value model = camera["camera_model"]; model.text() != "pinhole") {
    refuse_model(model, "pinhole");
  }
  set_size(result.lens, camera["resolution"]);
  set_pinhole(result.lens, camera["intrinsics"].numbers(4));
  const Value model = camera["distortion_model"];
  result.lens.model = distortion_model(model);
  if (model.text() != "none") set_coefficients(result.lens, camera["distortion_coeffs"]);
  return result;
}

/// A ROS camera with a region of interest sends only that part of the calibrated frame.
void crop(Lens& lens, const Value& region) {
  if (region["width"].integer() == 0) return;
  set_size(lens, region);
  lens.cx -= region["x_offset"].integer();
  lens.cy -= region["y_offset"].integer();
}

/// OpenCV's files, ROS's and those of many scripts differ only in the names of their keys.
Calibration from_named_matrices(const Value& file) {
  const std::optional<Value> matrix = file.find(
      {"camera_matrix", "Camera_Matrix", "cameraMatrix", "K", "k", "M1", "matrix", "mtx"});
  if (!matrix) {
    file.refuse(
        "has no 'camera_matrix', and is no calibration from Kalibr, PhotonVision or mrcal either");
  }
  Calibration result;
  Lens& lens = result.lens;
  set_matrix(result, *matrix);

  const Value coefficients =
      file.at({"distortion_coefficients", "Distortion_Coefficients", "distCoeffs", "dist_coeffs",
               "D", "d", "D1", "disto", "dist"});
  if (const auto model = file.find({"distortion_model"})) {
    lens.model = distortion_model(*model);
  } else if (const auto is_fisheye = file.find({"fisheye_model"})) {
    lens.model = is_fisheye->boolean() ? LensModel::kFisheye : LensModel::kStandard;
  } else if (coefficients.numbers().size() == 4) {
    result.warnings.emplace_back(
        "four coefficients and no model: using OpenCV's standard one; add 'fisheye_model' as 1 "
        "if this is a fisheye calibration, or as 0 if not");
  }
  set_coefficients(lens, coefficients);

  if (const auto size = file.find({"cameraResolution", "resolution", "image_size", "img_size"})) {
    set_size(lens, *size);
  } else if (file.find({"image_width", "image_Width", "image_height", "image_Height", "width"})) {
    lens.width = file.at({"image_width", "image_Width", "width"}).integer();
    lens.height = file.at({"image_height", "image_Height", "height"}).integer();
  }
  if (const auto region = file.find({"roi"}); region && region->find({"x_offset"})) {
    crop(lens, *region);
  }
  return result;
}

Calibration from_any_format(const Value& file, std::string_view camera) {
  if (file.find({"cam0", "cam1"})) return from_kalibr(file, camera);
  if (!camera.empty()) {
    file.refuse("is no Kalibr chain, so it has no camera '" + std::string(camera) + "' to choose");
  }
  if (file.find({"M2", "K2", "cameraMatrix2"})) {
    file.refuse("is a stereo calibration; save the matrix and coefficients of one camera alone");
  }
  if (file.find({"cameraIntrinsics", "cameraExtrinsics"})) return from_photonvision(file);
  if (file.find({"imagersize", "lensmodel"})) return from_mrcal(file);
  return from_named_matrices(file);
}

/// Sampled on a grid that takes in the frame's corners.
double share_without_ray(const Lens& lens) {
  constexpr int kSide = 64;
  const LensMap<double> map(lens);
  const double width = lens.width > 0 ? lens.width - 1 : 2 * lens.cx;
  const double height = lens.height > 0 ? lens.height - 1 : 2 * lens.cy;
  int count = 0;
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      LensMap<double>::Vector ray;
      count += !map.unproject({width * column / (kSide - 1), height * row / (kSide - 1)}, ray);
    }
  }
  return static_cast<double>(count) / (kSide * kSide);
}

}  // namespace

Calibration parse_calibration(std::string_view text, std::string_view camera) {
  const Node root = parse_document(text);
  Calibration result = from_any_format(Value(root), camera);
  check_lens(result.lens);
  if (result.lens.width == 0) {
    result.warnings.emplace_back(
        "the file gives no frame size, so it is taken to suit the frames; add 'image_width' and "
        "'image_height'");
  }
  if (const double share = share_without_ray(result.lens); share > 0) {
    result.warnings.push_back("the lens model folds over, or passes 89 degrees, in about " +
                              std::to_string(std::lround(std::ceil(100 * share))) +
                              "% of the frame, towards its corners; tags there get no pose");
  }
  return result;
}

Calibration read_calibration(const std::filesystem::path& path, std::string_view camera) {
  return parse_file(path, [&](std::string_view text) { return parse_calibration(text, camera); });
}

}  // namespace tagd
