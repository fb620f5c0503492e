#pragma once

#include "service/settings/settings_tree.h"

namespace tagd {

/// What the page may make of the settings.
struct Permitted {
  Tree settings;
  std::vector<std::string> notes;  ///< Of what was asked for, and stays as it is.
};

/// Whoever may use the page need not have a shell, and must not gain one. So the keys that say who
/// may connect, and where tagd writes, stay as the file has them. Throws InputError for a source
/// that is no camera, and for a path, unless the settings in force or the file's have it already.
Permitted permitted(const Tree& asked, const Tree& in_force, const Tree& in_file);

}  // namespace tagd
