#include "pipeline/settings/pose_table.h"

namespace tagd {

ValueType<std::vector<TagSize>> some_tag_sizes() {
  return {"a size, or several such as 0.1651,tag16h5=0.1524,7=0.05", [](const RawValue& list) {
            std::string text;
            for (const RawValue& item : list.items()) text += item.text() + ',';
            return parse_tag_sizes(text);
          }};
}

ValueType<Layout> a_layout() {
  return {"WPILib's .json or Limelight's .fmap",
          [](const RawValue& value) { return read_layout(value.path()); }};
}

const PoseTable kPoses{SettingTable("poses")};

PoseOptions pose_options(const SettingValues& poses, const Lens& lens) {
  return {.lens = lens,
          .tag_sizes = poses[kPoses.tag_size],
          .layout = poses[kPoses.layout],
          .uncertainty = {.lens_sigma_percent = poses[kPoses.lens_sigma_percent],
                          .lens_sigma_px = poses[kPoses.lens_sigma_px],
                          .layout_sigma_m = poses[kPoses.layout_sigma_m],
                          .layout_sigma_deg = poses[kPoses.layout_sigma_deg]}};
}

RobotOptions robot_options(const SettingValues& poses) {
  return {.on_floor = poses[kPoses.on_floor],
          .mount_sigma_m = poses[kPoses.mount_sigma_m],
          .mount_sigma_deg = poses[kPoses.mount_sigma_deg],
          .heading_sigma_deg = poses[kPoses.heading_sigma_deg],
          .max_frame_gap_ms = poses[kPoses.max_frame_gap_ms]};
}

}  // namespace tagd
