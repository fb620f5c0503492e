#pragma once

#include "calibrate/lens/lens_fit.h"
#include "cli/command.h"

namespace tagd {

struct CalibrateTable : SettingTable {
  Setting<FitModel> model =
      flag("model", one_of<FitModel>({"standard", "rational", "fisheye"}), usually("standard"),
           "The lens model. standard has 5 coefficients, and rational has 8, for wide lenses.");
  Setting<bool> keep_poor =
      flag("keep_poor", a_switch(), kUnset,
           "Writes even a calibration that is not to be trusted, marked as such.");
  Setting<std::filesystem::path> out =
      flag("out", a_path("a .yaml file"), usually("calibration.yaml"),
           "The calibration, as ROS's YAML. Beside NAME.yaml, NAME.coverage.png shows its coverage "
           "and errors.");
  Setting<bool> overwrite =
      flag("overwrite", a_switch(), kUnset, "Replaces that file if it exists.");
};

extern const CalibrateTable kCalibrate;

/// The settings of a camera that `tagd calibrate` takes as flags.
Rows calibrated_camera_rows();

/// The work of `tagd calibrate`. A build without OpenCV has one that only says so.
int calibrate(const Arguments& arguments);

}  // namespace tagd
