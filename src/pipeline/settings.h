#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/settings/setting_values.h"
#include "formats/mcap/mcap.h"
#include "tagd/calibration.h"

namespace tagd {

inline constexpr std::size_t kMaxCameras = 16;

struct SourceKind;

struct CameraSettings {
  std::string name;
  const SourceKind* kind = nullptr;
  std::vector<std::filesystem::path> files = {};  ///< And folders, if its source is such.
  std::optional<Calibration> calibration = {};
  SettingValues values = {};            ///< Of the camera, its source and its detector.
  SettingValues poses = {};             ///< Those of the Settings.
  bool takes_lens_from_frames = false;  ///< Then any calibration is that of the first of them.

  /// Its source is named like another tagd's results, which may bring a mount, and no picture.
  bool is_from_peer = false;

  [[nodiscard]] bool is_live() const;
  [[nodiscard]] bool has_lens() const { return calibration || takes_lens_from_frames; }

  /// Whether it can take the other's place without being opened again.
  [[nodiscard]] bool can_replace(const CameraSettings& other) const;
};

/// docs/reference/settings.md describes the file.
struct Settings {
  std::filesystem::path file;  ///< Empty for none.
  Flags flags;
  std::vector<CameraSettings> cameras;
  SettingValues poses;
  SettingValues values;               ///< Of the outputs and the service.
  std::vector<Attachment> documents;  ///< What the settings were read from, for recordings.
  std::vector<std::string> warnings;
  /// Those of the warnings that name a camera with no part in the pose.
  std::vector<std::string> left_out;
  bool outputs_need_mounts = false;  ///< Otherwise only a layout gives a mount a purpose.
  bool has_robot = false;  ///< An output hears whether a robot is enabled, and may get a layout.

  [[nodiscard]] bool has_live_camera() const;

  /// Whether it is a file or a folder that a camera plays.
  [[nodiscard]] bool plays(const std::filesystem::path& path) const;

  /// Whether it is that, or a file that the settings were read from, under any name.
  [[nodiscard]] bool reads(const std::filesystem::path& path) const;
};

}  // namespace tagd
