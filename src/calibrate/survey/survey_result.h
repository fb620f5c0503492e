#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tagd/detection.h"
#include "tagd/layout.h"
#include "tagd/lens.h"

namespace tagd {

using MountNumbers = std::array<double, 6>;
inline constexpr std::array kMountKeys = {"x_m", "y_m", "z_m", "roll_deg", "pitch_deg", "yaw_deg"};

struct SurveyedMount {
  MountNumbers typed;
  MountNumbers found;
  MountNumbers sigmas;
  PoseSigma live_sigma;  ///< Their mean, as the settings take it.
  double time_offset_ms;
  double time_offset_sigma_ms;
};

struct CornerError {
  Point at;
  Point error_px;
};

struct SurveyedCamera {
  std::string name;
  Lens typed_lens;
  Lens lens;
  double lens_sigma_percent = 0;  ///< Of the focal length or the centre, whichever is more.
  std::optional<SurveyedMount> mount = {};
  int frames = 0;
  std::vector<CornerError> errors = {};
};

struct SurveyedTag {
  LayoutTag place;            ///< With its sigma, if it was measured.
  std::optional<Pose> typed;  ///< Nothing if the layout did not have it.
  double sigma_m = 0;         ///< The RMS distance from its true place.
  double shift_m = 0;
  int views = 0;
  bool has_moved = false;
};

struct SurveyResult {
  std::vector<SurveyedCamera> cameras;  ///< As in the input.
  std::vector<SurveyedTag> tags;        ///< By id.
  double field_length_m = 0;
  double field_width_m = 0;

  // A sentence each.
  std::vector<std::string> unobservable;
  std::vector<std::string> warnings;

  double error_px = 0;  ///< RMS, over the corners that fit.
  std::optional<double> held_out_error_px;
  double corner_sigma_px = 0;  ///< What the model leaves unexplained.
  std::optional<double> odometry_scale;
  std::vector<Point> places_m;  ///< Of the camera in each frame, from above.

  [[nodiscard]] Layout layout() const {
    Layout all = {{}, field_length_m, field_width_m};
    for (const SurveyedTag& tag : tags) all.tags.push_back(tag.place);
    return all;
  }
};

}  // namespace tagd
