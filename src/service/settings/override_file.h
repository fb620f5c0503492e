#pragma once

#include <filesystem>
#include <string>

#include "service/settings/overrides.h"

namespace tagd {

/// The overrides in force, and where they are kept.
struct OverrideFile {
  std::filesystem::path path;  ///< Empty without a state folder.
  Overrides overrides = {};
  std::string problem = {};  ///< Why they could not be read, or not be saved.
  bool is_damaged = false;
};

/// systemd's STATE_DIRECTORY, or else tagd's folder in XDG's state home. Empty without a home.
std::filesystem::path default_state_folder();

/// A missing file holds no overrides. So does a bad one, which is a problem but no error.
OverrideFile read_override_file(const Settings& settings);

/// Waits for the disk. A power cut leaves either the old file or the new one. A damaged file is
/// kept under another name. The result has the problem, if there is one.
OverrideFile saved(OverrideFile file);

}  // namespace tagd
