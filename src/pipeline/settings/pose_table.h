#pragma once

#include "base/settings/setting_values.h"
#include "formats/layout/field_size.h"
#include "tagd/robot_solver.h"

namespace tagd {

ValueType<std::vector<TagSize>> some_tag_sizes();

/// It reads the file, so two values differ if the file has changed.
ValueType<Layout> a_layout();

ValueType<FieldSize> a_field_size();

inline constexpr std::size_t kMaxBundles = 32;

struct BundleFiles {
  std::vector<Bundle> bundles;
  std::vector<std::filesystem::path> files;

  bool operator==(const BundleFiles&) const = default;
};

/// It reads the files too.
ValueType<BundleFiles> some_bundles();

/// What all cameras share for their poses.
struct PoseTable : SettingTable {
  Setting<std::vector<TagSize>> tag_size =
      row("tag_size", some_tag_sizes(), otherwise("the layout's sizes"), Restart::kPoses,
          "Metres along a tag's side, between its corners.");
  Setting<Layout> layout = row("layout", a_layout(), kUnset, Restart::kPoses,
                               "Where the tags are. It gives camera_pose.");
  Setting<FieldSize> field_size =
      row("field_size", a_field_size(), otherwise("the layout's, or that of the field it matches"),
          Restart::kPoses, "It moves a Limelight map's origin from the middle to WPILib's corner.");
  Setting<std::vector<int>> exclude_tags =
      row("exclude_tags", ids_up_to(1'000'000), kUnset, Restart::kNothing,
          "The tags to leave out of a bundle's, the camera's and the robot's pose.");
  Setting<bool> from_robot =
      row(without_flag("from_robot"), a_switch(), usually("true"), Restart::kNothing,
          "A layout or a mount that robot code sends takes the place of the one given here.");
  Setting<bool> on_floor = row("on_floor", a_switch(), usually("false"), Restart::kPoses,
                               "The robot stays level on the floor.");
  Setting<double> max_frame_gap_ms =
      row("max_frame_gap_ms", a_number(0, 200), usually("50"), Restart::kPoses,
          "Other cameras' frames take part in a robot pose if they are this near in time.");
  Setting<double> lens_sigma_percent =
      row("lens_sigma_percent", a_number(0, 20), usually("1"), Restart::kPoses,
          "How far the calibration's focal length, centre and distortion may be off.");
  Setting<double> lens_sigma_px =
      row("lens_sigma_px", a_number(0, 20), usually("0.05"), Restart::kPoses,
          "The error that the lens model leaves at each corner.");
  Setting<double> layout_sigma_m = row("layout_sigma_m", a_number(0, 1), usually("0.015"),
                                       Restart::kPoses, "How far a tag may be from its place.");
  Setting<double> layout_sigma_deg =
      row("layout_sigma_deg", a_number(0, 20), usually("1"), Restart::kPoses,
          "How far a tag may be turned from its place.");
  Setting<double> mount_sigma_m = row("mount_sigma_m", a_number(0, 1), usually("0.005"),
                                      Restart::kPoses, "How far a camera may be from its mount.");
  Setting<double> mount_sigma_deg =
      row("mount_sigma_deg", a_number(0, 20), usually("0.5"), Restart::kPoses,
          "How far a camera may be turned from its mount.");
  Setting<double> heading_sigma_deg =
      row("heading_sigma_deg", a_number(0.001, 90), usually("0.5"), Restart::kPoses,
          "How far a heading from the robot may be off.");
  Setting<BundleFiles> bundles =
      row(with_flag("bundles", "bundle"), some_bundles(), kUnset, Restart::kPoses,
          "Rigid sets of tags, such as a dock. Each one in view gets a pose.");
  Setting<double> bundle_sigma_m =
      row("bundle_sigma_m", a_number(0, 1), usually("0.002"), Restart::kPoses,
          "How far a tag may be from its place in a bundle.");
  Setting<double> bundle_sigma_deg =
      row("bundle_sigma_deg", a_number(0, 20), usually("0.5"), Restart::kPoses,
          "How far a tag may be turned from its place in a bundle.");
};

extern const PoseTable kPoses;

/// Whether the settings give any tag a size, without which a calibration is of no use.
bool asks_for_poses(const SettingValues& poses);

Uncertainty uncertainty_of(const SettingValues& poses);
PoseOptions pose_options(const SettingValues& poses, const Lens& lens);
RobotOptions robot_options(const SettingValues& poses);

}  // namespace tagd
