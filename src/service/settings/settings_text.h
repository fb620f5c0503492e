#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/settings/setting_values.h"

namespace tagd {

/// systemd's STATE_DIRECTORY, or else tagd's folder in XDG's state home. Empty without a home.
std::filesystem::path default_state_folder();

/// A settings file, with the set-up page's changes laid over it.
struct SettingsText {
  std::filesystem::path file;  ///< Empty for none.
  std::string yaml;
  std::filesystem::path changes_folder = {};   ///< Empty if there is nowhere to keep any.
  std::vector<std::string> changed_keys = {};  ///< Such as "cameras" and "poses.layout".
  std::vector<std::string> warnings = {};

  [[nodiscard]] std::string describe_changes() const;
};

/// An empty path stands for no file. Changes belong to the file that they were made to, so whoever
/// names the service's file gets the service's changes. Throws SettingsError.
SettingsText text_in_force(const std::filesystem::path& file, const Flags& flags,
                           const std::filesystem::path& usual_state_folder);

/// A SettingsError's message, less the file and the line that it starts with.
std::string without_place(const std::string& message, const std::filesystem::path& file);

}  // namespace tagd
