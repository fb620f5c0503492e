#pragma once

#include "pipeline/source.h"

namespace tagd {

inline constexpr double kMinExposureMs = 0.1;

/// A slip of the hand on the dashboard must not bring a camera down to a frame a second.
inline constexpr double kMaxOverriddenExposureMs = 100;

/// By name, in the order in which they are set.
using ControlValues = std::vector<std::pair<std::string, std::int64_t>>;

ValueType<std::string> a_video_format();
ValueType<ControlValues> some_controls();

struct V4l2Table : SettingTable {
  Setting<std::string> format = row("format", a_video_format(), otherwise("the first that fits"),
                                    Restart::kCamera, "The format that the camera sends.");
  Setting<std::int64_t> width =
      row("width", an_integer(kMinFrameSidePx, kMaxFrameSidePx),
          otherwise("what the camera is set to"), Restart::kCamera, "The frame's width in pixels.");
  Setting<std::int64_t> height = row("height", an_integer(kMinFrameSidePx, kMaxFrameSidePx),
                                     otherwise("what the camera is set to"), Restart::kCamera,
                                     "The frame's height in pixels.");
  Setting<double> fps =
      row("fps", a_number(0.1, 2000), otherwise("the most that the camera offers"),
          Restart::kCamera, "Frames a second.");
  Setting<double> exposure_ms =
      row("exposure_ms", a_number(kMinExposureMs, 1000), otherwise("what the camera is set to"),
          Restart::kNothing, "A fixed exposure time.",
          a_number(kMinExposureMs, kMaxOverriddenExposureMs));
  Setting<std::int64_t> gain = row(
      "gain", an_integer(0, 1'000'000'000), otherwise("what the camera is set to"),
      Restart::kNothing, "A fixed gain, in the camera's own units.", an_integer(0, 1'000'000'000));
  Setting<ControlValues> controls =
      row(without_flag("controls"), some_controls(), kUnset, Restart::kNothing,
          "Further controls, set in this order. 'tagd check' lists them.");
};

extern const V4l2Table kV4l2;

/// What is wanted of a camera. Whatever is left out, the camera chooses.
struct V4l2Request {
  std::string format = {};
  std::int64_t width = 0;
  std::int64_t height = 0;
  double fps = 0;
  std::optional<double> exposure_ms = {};
  std::optional<std::int64_t> gain = {};
  ControlValues controls = {};

  bool operator==(const V4l2Request&) const = default;
};

V4l2Request v4l2_request(const SettingValues& camera);

}  // namespace tagd
