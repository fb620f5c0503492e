#include "pipeline/settings/pose_table.h"

#include <algorithm>

#include "formats/layout/frc_fields.h"

namespace tagd {
namespace {

BundleFiles read_bundles(const RawValue& value) {
  BundleFiles all;
  const auto add = [&](const RawValue& place, const std::string& name,
                       const std::filesystem::path& file) {
    if (all.files.size() == kMaxBundles) place.fail("it takes at most 32 bundles");
    if (name.empty() || file.empty()) place.fail("it takes NAME=FILE");
    if (std::ranges::count(all.bundles, name, &Bundle::name) > 0)
      place.fail("two bundles are named '" + name + "'");
    all.bundles.push_back(place.checked([&] { return read_bundle(file, name); }));
    all.files.push_back(file);
  };
  if (value.origin() != Origin::kFlag) {
    for (const auto& [name, file] : value.entries()) add(file, name, file.path());
    return all;
  }
  for (const RawValue& item : value.items()) {
    const std::size_t equals = item.text().find('=');
    if (equals == std::string::npos) {
      add(item, item.path().stem(), item.path());
    } else {
      add(item, item.text().substr(0, equals), item.text().substr(equals + 1));
    }
  }
  return all;
}

}  // namespace

ValueType<BundleFiles> some_bundles() {
  return {"up to 32 of NAME: FILE; as a flag, NAME=FILE, once for each", read_bundles};
}

ValueType<std::vector<TagSize>> some_tag_sizes() {
  return {"a size, or several such as 0.1651,tag16h5=0.1524,7=0.05", [](const RawValue& list) {
            std::string text;
            for (const RawValue& item : list.items()) text += item.text() + ',';
            return parse_tag_sizes(text);
          }};
}

ValueType<Layout> a_layout() {
  Names names;
  for (const auto& [known, field] : frc_fields()) names.push_back(known);
  return {"WPILib's .json, Limelight's .fmap, or a field such as frc2026-welded",
          [names](const RawValue& value) {
            std::error_code ignored;
            const std::filesystem::path name = value.text();
            const bool is_built_in =
                (value.text().starts_with("frc20") || value.text().starts_with("FRC20")) &&
                !name.has_extension() && !name.has_parent_path() && !exists(value.path(), ignored);
            if (!is_built_in) return read_layout(value.path());
            return frc_fields().at(std::string(names[value.one_of(names)]));
          },
          {.names = names, .or_a_file = true}};
}

ValueType<FieldSize> a_field_size() {
  return {"metres, as LENGTH,WIDTH", [](const RawValue& list) {
            const std::vector<RawValue> sides = list.items();
            if (sides.size() != 2) list.fail("it takes two numbers: LENGTH,WIDTH");
            return FieldSize{sides[0].number(0, 200), sides[1].number(0, 200)};
          }};
}

const PoseTable kPoses{SettingTable("poses")};

bool asks_for_poses(const SettingValues& poses) {
  return poses.has(kPoses.tag_size) || poses.has(kPoses.layout) || poses.has(kPoses.bundles);
}

Uncertainty uncertainty_of(const SettingValues& poses) {
  return {.lens_sigma_percent = poses[kPoses.lens_sigma_percent],
          .lens_sigma_px = poses[kPoses.lens_sigma_px],
          .layout_sigma_m = poses[kPoses.layout_sigma_m],
          .layout_sigma_deg = poses[kPoses.layout_sigma_deg],
          .bundle_sigma_m = poses[kPoses.bundle_sigma_m],
          .bundle_sigma_deg = poses[kPoses.bundle_sigma_deg]};
}

PoseOptions pose_options(const SettingValues& poses, const Lens& lens) {
  return {lens, poses[kPoses.tag_size], poses[kPoses.layout], uncertainty_of(poses),
          poses[kPoses.bundles].bundles};
}

RobotOptions robot_options(const SettingValues& poses) {
  return {.on_floor = poses[kPoses.on_floor],
          .mount_sigma_m = poses[kPoses.mount_sigma_m],
          .mount_sigma_deg = poses[kPoses.mount_sigma_deg],
          .heading_sigma_deg = poses[kPoses.heading_sigma_deg],
          .max_frame_gap_ms = poses[kPoses.max_frame_gap_ms]};
}

}  // namespace tagd
