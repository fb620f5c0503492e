#include "pipeline/settings.h"

#include <algorithm>

#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/pose_table.h"
#include "pipeline/settings/service_table.h"
#include "pipeline/source.h"

namespace tagd {
namespace {

/// Under any name.
bool is_among(const std::vector<std::filesystem::path>& files, const std::filesystem::path& path) {
  return std::ranges::any_of(files, [&](const std::filesystem::path& file) {
    std::error_code ignored;
    return equivalent(file, path, ignored);
  });
}

}  // namespace

bool CameraSettings::is_live() const { return kind->nature == SourceNature::kLive; }

bool CameraSettings::can_replace(const CameraSettings& other) const {
  return name == other.name && files == other.files && calibration == other.calibration &&
         takes_lens_from_frames == other.takes_lens_from_frames &&
         !values.differs(other.values, Restart::kCamera);
}

bool Settings::has_live_camera() const {
  return std::ranges::any_of(cameras, &CameraSettings::is_live);
}

bool Settings::plays(const std::filesystem::path& path) const {
  return std::ranges::any_of(
      cameras, [&](const CameraSettings& camera) { return is_among(camera.files, path); });
}

bool Settings::reads(const std::filesystem::path& path) const {
  std::vector inputs = {file, poses.file_of(kPoses.layout), values.file_of(kService.token),
                        values[kService.state_folder] / "overrides.json"};
  for (const CameraSettings& camera : cameras) inputs.push_back(camera.values[kCamera.calibration]);
  std::ranges::copy(poses[kPoses.bundles].files, std::back_inserter(inputs));
  return plays(path) || is_among(inputs, path);
}

}  // namespace tagd
