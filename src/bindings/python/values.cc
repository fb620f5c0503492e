#include "bindings/python/values.h"

#include "formats/result/frame_report.h"

namespace tagd::python {
namespace {

/// The fields of a Pose, and then the others.
nb::object make_pose(const char* dataclass, const Pose& pose, const auto&... others) {
  return make(dataclass, array_of(pose.translation_m.data(), {3}),
              array_of(pose.rotation.data(), {4}), others...);
}

nb::object make_estimate(const char* dataclass, const PoseEstimate& estimate,
                         const auto&... others) {
  return make_pose(dataclass, estimate.pose, array_of(estimate.covariance.data(), {6, 6}),
                   estimate.error_px, estimate.ambiguous, others...);
}

nb::object make_layout_pose(const char* dataclass, const LayoutPose& pose, const auto&... others) {
  return make_estimate(dataclass, pose, tag_ids(pose, TagUse::kUsed),
                       tag_ids(pose, TagUse::kDropped), others...);
}

}  // namespace

nb::object array_of(const double* numbers, std::initializer_list<std::size_t> shape) {
  return nb::ndarray<nb::numpy, double>(const_cast<double*>(numbers), shape)
      .cast(nb::rv_policy::copy);
}

nb::object to_python(const Lens& lens) {
  return make("Lens", lens.width, lens.height, lens.fx, lens.fy, lens.cx, lens.cy,
              nb::tuple(nb::cast(lens.coefficients)), lens.model == LensModel::kFisheye);
}

nb::object to_python(const Pose& pose) { return make_pose("Pose", pose); }

nb::object to_python(const Layout& layout) {
  nb::list tags;
  for (const auto& [id, pose, family, size_m, sigma] : layout.tags) {
    tags.append(
        make("LayoutTag", id, to_python(pose), size_m,
             family ? nb::cast(family_name(*family)) : nb::none(),
             sigma ? nb::object(nb::make_tuple(sigma->shift_m, sigma->turn_deg)) : nb::none()));
  }
  return make("Layout", tags, layout.length_m, layout.width_m);
}

nb::object to_python(const TagPose& pose) {
  return make_estimate(
      "TagPose", pose,
      make_pose("Alternative", pose.alternative, pose.alternative_error_px, pose.likelihood_ratio));
}

nb::object to_python(const BundlePose& bundle) {
  return make("BundlePose", bundle.name, tag_ids(bundle, TagUse::kUsed),
              tag_ids(bundle, TagUse::kDropped), to_python(bundle.pose));
}

nb::object to_python(const LayoutPose& pose) { return make_layout_pose("CameraPose", pose); }

nb::object to_python(const RobotPose& pose) {
  return make_layout_pose(
      "RobotPose", pose, pose.cameras, pose.heading_used, pose.floor_used,
      pose.without_heading ? make_estimate("PoseEstimate", *pose.without_heading) : nb::none());
}

Lens lens_from(nb::handle lens) {
  Lens own = {field<int>(lens, "width"),
              field<int>(lens, "height"),
              field<bool>(lens, "fisheye") ? LensModel::kFisheye : LensModel::kStandard,
              field<double>(lens, "fx"),
              field<double>(lens, "fy"),
              field<double>(lens, "cx"),
              field<double>(lens, "cy")};
  const auto coefficients = field<std::vector<double>>(lens, "coefficients");
  if (coefficients.size() > own.coefficients.size())
    throw InputError("a lens has at most 12 coefficients");
  std::ranges::copy(coefficients, own.coefficients.begin());
  return own;
}

Pose pose_from(nb::handle pose) {
  if (!nb::hasattr(pose, "rotation")) throw nb::type_error("a pose or a mount must be a tagd.Pose");
  return {field<std::array<double, 3>>(pose, "translation"),
          field<std::array<double, 4>>(pose, "rotation")};
}

Layout layout_from(nb::handle layout) {
  Layout own = {{}, field<double>(layout, "length_m"), field<double>(layout, "width_m")};
  for (const nb::handle tag : layout.attr("tags")) {
    LayoutTag& added =
        own.tags.emplace_back(LayoutTag{field<int>(tag, "id"), pose_from(tag.attr("pose"))});
    added.size_m = field<std::optional<double>>(tag, "size_m");
    if (const auto name = field<std::optional<std::string>>(tag, "family"))
      added.family = parse_family(*name);
    if (const auto sigma = field<std::optional<std::array<double, 2>>>(tag, "sigma"))
      added.sigma = {sigma->front(), sigma->back()};
  }
  return own;
}

}  // namespace tagd::python
