#pragma once

#include <filesystem>
#include <string_view>

#include "tagd/error.h"
#include "tagd/family.h"

namespace tagd {

/// Defines a family from a dictionary that OpenCV wrote, or from the fields of an apriltag_family_t
/// as YAML or JSON. `usual_name` is for a text without a `name`. Throws InputError.
TAGD_API Family parse_family_file(std::string_view text, std::string_view usual_name);

/// The same for a file, whose stem is the usual name. Errors start with its path.
TAGD_API Family read_family(const std::filesystem::path& path);

}  // namespace tagd
