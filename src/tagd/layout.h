#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tagd/error.h"
#include "tagd/pose.h"

namespace tagd {

struct LayoutTag {
  int id = 0;
  /// With WPILib's axes: x out of the face, y to the viewer's right, z up.
  Pose pose;
  std::optional<Family> family = std::nullopt;  ///< By default, any.
  std::optional<double> size_m = std::nullopt;
  std::optional<PoseSigma> sigma = std::nullopt;  ///< By default, that of the Uncertainty.

  bool operator==(const LayoutTag&) const = default;
};

/// Tags that are fixed to one another: a field, a room, or a bundle such as a dock.
struct Layout {
  std::vector<LayoutTag> tags;
  /// Of the field, along x and y. Both are 0 if they are not known.
  double length_m = 0;
  double width_m = 0;
  std::vector<std::string> warnings = {};  ///< What the user should hear of the file.

  bool operator==(const Layout&) const = default;
};

/// Reads the text of a WPILib layout, a Limelight map, or apriltag_ros's file of one bundle. Throws
/// InputError.
TAGD_API Layout parse_layout(std::string_view text);

/// The same for a file. Errors and warnings start with its path.
TAGD_API Layout read_layout(const std::filesystem::path& path);

/// Tags that move together, such as those of a dock, a pallet or a landing pad.
struct Bundle {
  std::string name;
  Layout layout;

  bool operator==(const Bundle&) const = default;
};

/// As read_layout. Among several bundles in a file of apriltag_ros, the name chooses.
TAGD_API Bundle read_bundle(const std::filesystem::path& path, std::string_view name);

/// A WPILib layout, with a tag's family, size and sigma where it has them. parse_layout turns it
/// back into the same numbers, if there is a tag and each rotation is of length 1 with w not
/// negative. Throws InputError for an impossible value.
TAGD_API std::string to_json(const Layout& layout);

/// The side of the square through the corners, for some tags. A size for an id comes before the
/// layout's or a bundle's own, then one for a family, and then one for all.
struct TagSize {
  double size_m = 0;
  std::optional<Family> family = std::nullopt;
  std::optional<int> id = std::nullopt;

  bool operator==(const TagSize&) const = default;
};

/// Reads a list such as "0.1651,tag16h5=0.1524,7=0.05,tag25h9:3=0.2". Throws InputError.
TAGD_API std::vector<TagSize> parse_tag_sizes(std::string_view text);

}  // namespace tagd
