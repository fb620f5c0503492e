#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tagd/lens.h"

namespace tagd {

struct Calibration {
  Lens lens;
  /// What the user should hear of, such as a model that folds over inside the frame.
  std::vector<std::string> warnings;

  bool operator==(const Calibration&) const = default;
};

/// Reads the text of a calibration from OpenCV, ROS, Kalibr, PhotonVision, WPIcal or mrcal.
/// `camera` chooses one of a Kalibr chain, such as "cam1". Throws InputError.
TAGD_API Calibration parse_calibration(std::string_view text, std::string_view camera = {});

/// The same for a file. Errors and warnings start with its path.
TAGD_API Calibration read_calibration(const std::filesystem::path& path,
                                      std::string_view camera = {});

/// A whole camera_info file of ROS, which parse_calibration turns back into the same lens if that
/// passes check_lens. The rectified picture keeps the lens's focal lengths. In the name, what ROS
/// forbids becomes an underscore.
TAGD_API std::string to_yaml(const Lens& lens, std::string_view camera_name = "camera");

}  // namespace tagd
