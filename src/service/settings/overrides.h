#pragma once

#include <map>
#include <string>
#include <string_view>

#include "pipeline/settings.h"

// What the dashboard lays over the settings. docs/reference/settings.md describes the JSON. Each
// setting's row says whether it can be overridden.

namespace tagd {

/// By key, the text of a JSON value.
using OverriddenKeys = std::map<std::string, std::string>;

struct Overrides {
  std::map<std::string, OverriddenKeys> cameras;  ///< By name, as JSON shows it.
  std::map<std::string, OverriddenKeys> sections;

  bool operator==(const Overrides&) const = default;
};

/// Takes each value that the JSON gives, and takes back each that it gives as null. Throws Error.
Overrides patched(Overrides overrides, std::string_view json);

/// With the version of the format. `patched` reads it back.
std::string to_json(const Overrides& overrides);

/// Of saved ones, those that hold for this start. A flag beats them: whoever types one means it.
Overrides still_in_force(Overrides overrides, const Settings& settings);

/// Less each switch that is set as the settings have it, since switching back is an undo.
Overrides without_undone(Overrides overrides, const Settings& settings);

/// Throws InputError for one that would do nothing under these settings.
void check_overrides(const Overrides& overrides, const Settings& settings);

/// Those of the outputs that it overrides.
Rows overridden_daemon_rows(const Overrides& overrides);

Settings overridden(Settings settings, const Overrides& overrides);

}  // namespace tagd
