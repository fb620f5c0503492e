#include "service/settings/pose_needs.h"

#include <algorithm>

#include "detect/families/family_table.h"
#include "formats/layout/field_size.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/settings/pose_table.h"
#include "pipeline/source.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

/// Only for poses, which are what a calibration is for.
void take_calibrations_from_sources(Settings& settings) {
  if (!asks_for_poses(settings.poses)) return;
  for (CameraSettings& camera : settings.cameras) {
    if (camera.calibration || !camera.kind->own_calibration) continue;
    try {
      camera.calibration = camera.kind->own_calibration(camera);
      camera.takes_lens_from_frames = camera.calibration.has_value();
    } catch (const InputError& error) {
      throw SettingsError(error.what() + std::string("; give a calibration"));
    }
  }
}

void apply_field_size(SettingValues& poses) try {
  if (!poses.has(kPoses.field_size)) return;
  if (!poses.has(kPoses.layout)) throw InputError("it needs a layout");
  const fs::path file = poses.file_of(kPoses.layout);
  if (!exists(file)) throw InputError("a built-in field has its own size");
  poses.amend(kPoses.layout, read_layout_of_size(file, poses[kPoses.field_size]));
} catch (const InputError& error) {
  poses.fail(kPoses.field_size, error.what());
}

/// Unless the settings name the families, those of the bundles are searched for too, and a
/// layout's markers.
void search_for_bundles(CameraSettings& camera, std::vector<std::string>& warnings) {
  const bool are_named = camera.values.has(kDetector.family);
  std::vector<Family> families = camera.values[kDetector.family];
  const auto add = [&](Family family, const std::string& owner) {
    if (std::ranges::count(families, family) > 0) return;
    families.push_back(family);
    if (!are_named) return;
    warnings.push_back(camera.name + ": " + owner + " has tags of " +
                       std::string(family_name(family)) + ", which family leaves out");
  };
  for (const Bundle& bundle : camera.poses[kPoses.bundles].bundles) {
    for (const LayoutTag& tag : bundle.layout.tags) {
      if (tag.family) add(*tag.family, "the bundle " + bundle.name);
    }
  }
  for (const LayoutTag& tag : camera.poses[kPoses.layout].tags) {
    if (tag.family && !is_apriltag(*tag.family)) add(*tag.family, "the layout");
  }
  camera.values.imply(kDetector.family, families);
}

/// They do not depend on the lens, which may come only with the frames.
void check_pose_settings(const SettingValues& poses) {
  PoseOptions options = pose_options(poses, {.fx = 1, .fy = 1});
  try {
    const PoseSolver solver(options);
  } catch (const InputError& error) {
    const bool names_a_bundle =
        std::string_view(error.what()).find("the bundle ") != std::string::npos;
    const bool is_simulated =
        poses.has(kPoses.layout) && poses.origin(kPoses.layout) == Origin::kImplied;
    const std::string remark = is_simulated ? " (the simulator brings a layout)" : "";
    names_a_bundle ? poses.fail(kPoses.bundles, error.what() + remark)
                   : poses.fail(kPoses.layout, error.what());
  }
}

void warn_of_cameras_left_out(Settings& settings) {
  const auto has_mount = [](const CameraSettings& camera) {
    return camera.values.has(kCamera.mount);
  };
  std::vector<std::string> left_out;
  for (const CameraSettings& camera : settings.cameras) {
    const bool brings_all = camera.kind->nature == SourceNature::kGenerated;
    if (!camera.has_lens() && settings.poses.has(kPoses.bundles) && !brings_all) {
      settings.warnings.push_back(camera.name + ": it has no calibration, so it places no bundle");
    }
    if (!camera.has_lens() && settings.poses.has(kPoses.layout) && !brings_all) {
      left_out.push_back(
          camera.name +
          ": there is a layout, but this camera has no calibration, so it gives no pose");
    } else if (!has_mount(camera) && !camera.is_from_peer &&
               std::ranges::any_of(settings.cameras, has_mount)) {
      left_out.push_back(camera.name +
                         ": this camera has no mount, so it has no part in the robot's "
                         "pose; give it one, unless it is only for the driver");
    }
  }
  std::ranges::copy(left_out, std::back_inserter(settings.warnings));
  std::ranges::copy(left_out, std::back_inserter(settings.left_out));
}

}  // namespace

void check_mounts(const Settings& settings, bool are_used) {
  are_used = are_used || !settings.poses[kPoses.layout].tags.empty();
  for (const CameraSettings& camera : settings.cameras) {
    if (camera.values.has(kCamera.mount) && !(camera.has_lens() && are_used))
      camera.values.fail(kCamera.mount, "a mount needs a calibration and a layout");
  }
}

void complete_poses(Settings& settings) {
  apply_field_size(settings.poses);
  take_calibrations_from_sources(settings);
  const Layout& layout = settings.poses[kPoses.layout];
  std::ranges::copy(layout.warnings, std::back_inserter(settings.warnings));
  for (const Bundle& bundle : settings.poses[kPoses.bundles].bundles)
    std::ranges::copy(bundle.layout.warnings, std::back_inserter(settings.warnings));
  for (CameraSettings& camera : settings.cameras) {
    camera.poses = settings.poses;
    search_for_bundles(camera, settings.warnings);
    if (!camera.has_lens()) continue;
    check_pose_settings(settings.poses);
    if (!camera.calibration) continue;
    std::ranges::copy(camera.calibration->warnings, std::back_inserter(settings.warnings));
  }
}

void warn_of_idle_calibrations(Settings& settings) {
  if (asks_for_poses(settings.poses) || settings.has_robot) return;
  for (const CameraSettings& camera : settings.cameras) {
    if (!camera.calibration) continue;
    settings.warnings.push_back(camera.name +
                                ": there is a calibration but no tag_size, so there are no poses");
  }
}

void warn_of_no_robot_pose(Settings& settings) {
  const auto may_have_mount = [](const CameraSettings& camera) {
    return camera.values.has(kCamera.mount) || camera.is_from_peer;
  };
  if (settings.outputs_need_mounts && settings.poses.has(kPoses.layout) &&
      std::ranges::none_of(settings.cameras, may_have_mount)) {
    settings.warnings.emplace_back(
        "there is a layout, but no camera has a mount, so there is no robot pose to send");
  }
  if (settings.has_robot && !settings.poses.has(kPoses.layout) &&
      std::ranges::any_of(settings.cameras, &CameraSettings::has_lens)) {
    settings.warnings.emplace_back(
        "there is no layout, so there is no robot pose until robot code sends one");
  }
}

void complete_cameras(Settings& settings) {
  if (settings.cameras.empty()) return apply_field_size(settings.poses);
  for (const SourceKind& kind : source_kinds()) kind.complete(settings);
  complete_poses(settings);
  warn_of_cameras_left_out(settings);
}

}  // namespace tagd
