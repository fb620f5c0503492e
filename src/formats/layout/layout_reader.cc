#include <algorithm>
#include <cmath>
#include <map>

#include "base/document/document.h"
#include "base/document/document_file.h"
#include "formats/layout/field_size.h"
#include "formats/layout/frc_fields.h"
#include "formats/layout/ros_bundles.h"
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
  if (std::ranges::count(known_families(), name.text(), family_name) > 0)
    return parse_family(name.text());
  for (const Family family : all_families()) {
    const std::string_view own = family_name(family);
    const std::string_view code = own.substr(own.find_first_of("0123456789"));
    if (name.text().find(code) != std::string::npos) return family;
  }
  name.refuse("is '" + name.text() +
              "', which is no AprilTag family, no ArUco dictionary, and none of your own");
}

std::optional<Family> family_of_tag(const Value& entry) {
  const auto name = entry.find({"family"});
  return name ? std::optional(family_from(*name)) : std::nullopt;
}

/// The sigma of a tag that has been deleted from the file is passed over.
void add_sigmas(const Value& list, std::vector<LayoutTag>& tags) {
  std::map<std::pair<int, std::optional<Family>>, PoseSigma> sigmas;
  for (const Value& entry : list.items()) {
    sigmas[{entry["ID"].integer(), family_of_tag(entry)}] = {entry["sigma_m"].number(),
                                                             entry["sigma_deg"].number()};
  }
  for (LayoutTag& tag : tags) {
    if (const auto found = sigmas.find({tag.id, tag.family}); found != sigmas.end())
      tag.sigma = found->second;
  }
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
    tag.family = family_of_tag(entry);
    if (const auto size = entry.find({"size_m"})) tag.size_m = size->number();
    layout.tags.push_back(tag);
  }
  if (const auto sigmas = file.find({"sigmas"})) add_sigmas(*sigmas, layout.tags);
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

/// The known field that most of a map's tags fit, with its origin in the middle. Null if none does.
const Layout* matching_field(const Layout& centred) {
  double least_m = 0.1;
  const Layout* best = nullptr;
  for (const auto& [name, field] : frc_fields()) {
    const Vec3 middle(field.length_m / 2, field.width_m / 2, 0);
    std::vector<double> distances_m;
    for (const LayoutTag& tag : centred.tags) {
      const auto known = std::ranges::find(field.tags, tag.id, &LayoutTag::id);
      if (known == field.tags.end()) continue;
      distances_m.push_back(
          (to_rigid(tag.pose).translation + middle - to_rigid(known->pose).translation).norm());
    }
    if (2 * distances_m.size() <= centred.tags.size()) continue;
    std::ranges::sort(distances_m);
    if (const double median_m = distances_m[distances_m.size() / 2]; median_m < least_m) {
      least_m = median_m;
      best = &field;
    }
  }
  return best;
}

FieldSize size_of_limelight_field(const Value& file, Layout& centred) {
  if (file.find({"fieldlength", "fieldwidth"}) && file["fieldlength"].number() != 0)
    return {file["fieldlength"].number(), file["fieldwidth"].number()};
  if (const Layout* field = matching_field(centred)) return {field->length_m, field->width_m};
  centred.warnings.emplace_back(
      "the map has no 'fieldlength' and 'fieldwidth', and is no known field, so poses are from the "
      "middle of the field; for WPILib's corner, give field_size");
  return {};
}

Layout from_limelight(const Value& file, std::optional<FieldSize> size) {
  Layout layout;
  std::string repeated;
  for (const Value& entry : file["fiducials"].items()) {
    const int id = entry["id"].integer();
    if (const auto unique = entry.find({"unique"}); unique && !unique->boolean()) {
      repeated.append(" ").append(std::to_string(id));
      continue;
    }
    layout.tags.push_back({.id = id,
                           .pose = to_pose(rigid_from_matrix(entry["transform"])),
                           .family = family_from(entry["family"]),
                           .size_m = entry["size"].number() / 1000});
  }
  if (!repeated.empty())
    layout.warnings.push_back("tags that are not unique are left out:" + repeated);
  if (!size) size = size_of_limelight_field(file, layout);
  layout.length_m = size->length_m;
  layout.width_m = size->width_m;
  for (LayoutTag& tag : layout.tags) {
    tag.pose.translation_m[0] += size->length_m / 2;
    tag.pose.translation_m[1] += size->width_m / 2;
  }
  return layout;
}

Layout parse_layout_of_size(std::string_view text, const std::optional<FieldSize>& size,
                            std::string_view bundle = {}) {
  const Node root = parse_document(text);
  const Value file(root);
  if (!file.find({"tags", "field-tags", "fiducials", "tag_bundles"})) {
    file.refuse(
        "has neither WPILib's 'tags' or 'field-tags' nor Limelight's 'fiducials', nor "
        "apriltag_ros's 'tag_bundles'");
  }
  Layout layout = file.find({"tag_bundles"}) ? from_ros_bundles(file, bundle)
                  : file.find({"fiducials"}) ? from_limelight(file, size)
                                             : from_wpilib(file);
  if (size) std::tie(layout.length_m, layout.width_m) = std::pair(size->length_m, size->width_m);
  if (layout.tags.empty()) file.refuse("has no tags");
  check_layout(layout);
  return layout;
}

}  // namespace

Layout parse_layout(std::string_view text) { return parse_layout_of_size(text, std::nullopt); }

Layout read_layout_of_size(const std::filesystem::path& path, FieldSize size) {
  return parse_file(path, [&](std::string_view text) { return parse_layout_of_size(text, size); });
}

Layout read_layout(const std::filesystem::path& path) { return parse_file(path, parse_layout); }

Bundle read_bundle(const std::filesystem::path& path, std::string_view name) {
  // A Limelight map of something other than a field keeps its origin.
  return {std::string(name), parse_file(path, [&](std::string_view text) {
            return parse_layout_of_size(text, FieldSize{}, name);
          })};
}

}  // namespace tagd
