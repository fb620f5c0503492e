#pragma once

#include "service/settings/settings_tree.h"

// Settings name files: calibrations, a layout, bundles and families. To travel, they carry them
// instead, each as {"name": ..., "contents": ...} in the place of its path.

namespace tagd {

/// As they are spelt. Built-in fields and families are no files.
std::vector<std::string> paths_in(Tree settings);

/// Relative paths start from the folder. Throws InputError.
Tree with_files_carried(Tree settings, const std::filesystem::path& folder);

/// Writes each carried file below the folder, where no file with other contents is ever replaced.
/// Throws InputError and std::system_error.
Tree with_files_stored(Tree settings, const std::filesystem::path& folder);

}  // namespace tagd
