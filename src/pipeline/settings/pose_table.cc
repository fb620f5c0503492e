#include "pipeline/settings/pose_table.h"

#include <algorithm>
#include <sstream>

#include "draw/sim_world.h"
#include "formats/calibration/calibration_writer.h"
#include "pipeline/frame_processor.h"
#include "sources/sim/sim_source.h"

namespace tagd {
namespace {

/// The items of a list, or of a flag's text with commas.
std::vector<Setting> parts_of(const Setting& value, const std::string& key) {
  if (!value.is_flag()) return value.items();
  std::vector<Setting> parts;
  std::istringstream list(value.text());
  for (std::string part; std::getline(list >> std::ws, part, ',');) {
    parts.push_back(Setting::of_flag(key, part));
  }
  return parts;
}

Pose read_mount(const Setting& value) {
  const Names names = {"x_m", "y_m", "z_m", "roll_deg", "pitch_deg", "yaw_deg"};
  std::array<double, 6> numbers = {};
  const auto take = [&](std::size_t i, const Setting& part) {
    numbers[i] = i < 3 ? part.number(-10, 10) : part.number(-360, 360);
  };
  if (value.is_flag()) {
    const std::vector<Setting> parts = parts_of(value, "mount");
    if (parts.size() != numbers.size()) value.fail("it takes six numbers: X,Y,Z,ROLL,PITCH,YAW");
    for (std::size_t i = 0; i < numbers.size(); ++i) take(i, parts[i]);
  } else {
    const Section keys(value, names);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (const auto part = keys[std::string(names[i])]) take(i, *part);
    }
  }
  const auto [x, y, z, roll, pitch, yaw] = numbers;
  return pose_from_angles({x, y, z}, roll, pitch, yaw);
}

std::vector<TagSize> read_tag_sizes(const Setting& value) {
  std::string list;
  for (const Setting& item : value.items()) list += item.text() + ',';
  return value.checked([&] { return parse_tag_sizes(list); });
}

void complete_simulation(Settings& settings) {
  const auto is_simulated = [](const CameraSettings& camera) {
    return camera.request.source == kSimSourceName;
  };
  if (settings.poses.layout.tags.empty() && std::ranges::all_of(settings.cameras, is_simulated)) {
    settings.poses.layout = SimWorld(settings.cameras.front().detector.families).layout();
  }
  for (CameraSettings& camera : settings.cameras) {
    if (!is_simulated(camera)) continue;
    CameraGeometry& geometry = camera.geometry;
    if (!geometry.calibration) geometry.calibration = {SimWorld::lens(), {}};
    if (!geometry.mount && !settings.poses.layout.tags.empty()) geometry.mount = SimWorld::kMount;
  }
}

}  // namespace

CameraGeometry read_geometry(const Section& keys) {
  CameraGeometry geometry;
  const std::optional<Setting> choice = keys["calibration_camera"];
  if (const auto v = keys["calibration"]) {
    geometry.calibration =
        v->checked([&] { return read_calibration(v->path(), choice ? choice->text() : ""); });
  } else if (choice) {
    choice->fail("it needs a calibration");
  }
  if (const auto v = keys["mount"]) geometry.mount = read_mount(*v);
  return geometry;
}

PoseSettings read_poses(const Setting& value, const Flags& flags) {
  const Section keys(value,
                     {"tag_size", "layout", "exclude_tags", "on_floor", "max_frame_gap_ms",
                      "lens_sigma_percent", "lens_sigma_px", "layout_sigma_m", "layout_sigma_deg",
                      "mount_sigma_m", "mount_sigma_deg", "heading_sigma_deg"},
                     flags);
  PoseSettings poses;
  if (const auto v = keys["tag_size"]) poses.tag_sizes = read_tag_sizes(*v);
  if (const auto v = keys["layout"])
    poses.layout = v->checked([&] { return read_layout(v->path()); });
  if (const auto v = keys["exclude_tags"]) {
    for (const Setting& id : parts_of(*v, "exclude_tags")) {
      poses.excluded_ids.push_back(static_cast<int>(id.integer(0, 1'000'000)));
    }
  }
  if (const auto v = keys["on_floor"]) poses.robot.on_floor = v->boolean();

  // The solvers know the ranges.
  const auto read = [&](const char* key, double& number) {
    const std::optional<Setting> v = keys[key];
    if (!v) return;
    number = v->number(0, 1000);
    v->checked([&] {
      const PoseSolver camera({.lens = SimWorld::lens(), .uncertainty = poses.uncertainty});
      const RobotSolver robot(poses.robot);
    });
  };
  read("lens_sigma_percent", poses.uncertainty.lens_sigma_percent);
  read("lens_sigma_px", poses.uncertainty.lens_sigma_px);
  read("layout_sigma_m", poses.uncertainty.layout_sigma_m);
  read("layout_sigma_deg", poses.uncertainty.layout_sigma_deg);
  read("mount_sigma_m", poses.robot.mount_sigma_m);
  read("mount_sigma_deg", poses.robot.mount_sigma_deg);
  read("heading_sigma_deg", poses.robot.heading_sigma_deg);
  read("max_frame_gap_ms", poses.robot.max_frame_gap_ms);
  return poses;
}

void complete_poses(Settings& settings, const Setting& cameras) {
  complete_simulation(settings);
  for (CameraSettings& camera : settings.cameras) {
    try {
      CameraPoser poser(settings.poses, camera.geometry);
      if (camera.request.width > 0)
        poser.note_frame_size(camera.request.width, camera.request.height);
    } catch (const InputError& error) {
      cameras.fail(camera.name + ": " + error.what());
    }
    if (!camera.geometry.calibration) continue;
    const Lens& lens = camera.geometry.calibration->lens;
    camera.detector.lens = lens;
    const std::string yaml = to_yaml(lens);
    camera.definition += yaml;  // The file may change while its name stays.
    settings.documents.push_back({camera.name + ".calibration.yaml", "application/yaml", yaml});
  }
  if (settings.poses.layout.tags.empty()) return;
  settings.documents.push_back({"layout.json", "application/json", to_json(settings.poses.layout)});
}

PoseSettings pose_settings_of(const Flags& flags) {
  return read_poses(Setting::parse("", {}), flags);
}

CameraGeometry geometry_of(const Flags& flags) {
  return read_geometry(Section(Setting::parse("", {}), kGeometryKeys, flags));
}

}  // namespace tagd
