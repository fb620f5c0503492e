#include <algorithm>
#include <cmath>

#include "base/document/document.h"
#include "base/document/document_file.h"
#include "pose/checks.h"
#include "pose/rigid.h"
#include "tagd/layout.h"

namespace tagd {
namespace {

/// Files round their rotations, some to three decimals.
constexpr double kRotationTolerance = 0.02;

/// What normalising a quaternion may leave of its error in length.
constexpr double kUnitTolerance = 1e-15;

/// Takes our names, and Limelight's, such as "apriltag3_36h11_classic".
Family family_from(const Value& name) {
  for (const Family family : all_families()) {
    if (name.text() == family_name(family)) return family;
  }
  for (const Family family : all_families()) {
    const std::string_view own = family_name(family);
    const std::string_view code = own.substr(own.find_first_of("0123456789"));
    if (name.text().find(code) != std::string::npos) return family;
  }
  name.refuse("is '" + name.text() + "', which is no AprilTag family");
}

Layout from_wpilib(const Value& file) {
  Layout layout;
  if (const auto field = file.find({"field", "field-dimensions"})) {
    layout.length_m = (*field)["length"].number();
    layout.width_m = (*field)["width"].number();
  }
  for (const Value& entry : file.at({"tags", "field-tags"}).items()) {
    const Value place = entry["pose"]["translation"];
    const Value turn = entry["pose"]["rotation"]["quaternion"];
    const Eigen::Quaterniond rotation(turn["W"].number(), turn["X"].number(), turn["Y"].number(),
                                      turn["Z"].number());
    if (std::abs(rotation.norm() - 1) > kRotationTolerance) turn.refuse("is not of length 1");
    LayoutTag tag = {
        .id = entry["ID"].integer(),
        .pose = to_pose({rotation.normalized().toRotationMatrix(),
                         {place["x"].number(), place["y"].number(), place["z"].number()}})};
    // Normalising it again would change the last bits of a layout that was written and read back.
    if (std::abs(rotation.norm() - 1) < kUnitTolerance && rotation.w() >= 0) {
      tag.pose.rotation = {rotation.w(), rotation.x(), rotation.y(), rotation.z()};
    }
    if (const auto family = entry.find({"family"})) tag.family = family_from(*family);
    if (const auto size = entry.find({"size_m"})) tag.size_m = size->number();
    layout.tags.push_back(tag);
  }
  return layout;
}

Rigid rigid_from_matrix(const Value& place) {
  const std::vector<double> numbers = place.numbers(16);
  const Eigen::Matrix<double, 4, 4, Eigen::RowMajor> matrix(numbers.data());
  const Mat3 rotation = matrix.topLeftCorner<3, 3>();
  if (!(rotation.transpose() * rotation).isIdentity(kRotationTolerance) ||
      rotation.determinant() < 0 || matrix.row(3) != Eigen::RowVector4d(0, 0, 0, 1)) {
    place.refuse("is not a rotation and a translation, by rows");
  }
  return {rotation, matrix.topRightCorner<3, 1>()};
}

Layout from_limelight(const Value& file) {
  Layout layout;
  if (file.find({"fieldlength", "fieldwidth"})) {
    layout.length_m = file["fieldlength"].number();
    layout.width_m = file["fieldwidth"].number();
  } else {
    layout.warnings.emplace_back(
        "the map has no 'fieldlength' and 'fieldwidth', so poses are from the middle of the field "
        "and not from WPILib's corner");
  }
  std::string repeated;
  for (const Value& entry : file["fiducials"].items()) {
    const int id = entry["id"].integer();
    if (const auto unique = entry.find({"unique"}); unique && !unique->boolean()) {
      repeated.append(" ").append(std::to_string(id));
      continue;
    }
    Rigid place = rigid_from_matrix(entry["transform"]);
    place.translation += Vec3(layout.length_m / 2, layout.width_m / 2, 0);
    layout.tags.push_back({.id = id,
                           .pose = to_pose(place),
                           .family = family_from(entry["family"]),
                           .size_m = entry["size"].number() / 1000});
  }
  if (!repeated.empty())
    layout.warnings.push_back("tags that are not unique are left out:" + repeated);
  return layout;
}

}  // namespace

Layout parse_layout(std::string_view text) {
  const Node root = parse_document(text);
  const Value file(root);
  if (!file.find({"tags", "field-tags", "fiducials"})) {
    file.refuse("has neither WPILib's 'tags' or 'field-tags' nor Limelight's 'fiducials'");
  }
  Layout layout = file.find({"fiducials"}) ? from_limelight(file) : from_wpilib(file);
  if (layout.tags.empty()) file.refuse("has no tags");
  check_layout(layout);
  return layout;
}

Layout read_layout(const std::filesystem::path& path) { return parse_file(path, parse_layout); }

}  // namespace tagd
