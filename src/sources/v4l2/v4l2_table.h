#pragma once

#include "pipeline/settings/camera_table.h"
#include "pipeline/source.h"

namespace tagd {

/// By name, in the order in which they are set.
using ControlValues = std::vector<std::pair<std::string, std::int64_t>>;

ValueType<std::string> a_video_format();
ValueType<ControlValues> some_controls();

struct V4l2Table : SettingTable {
  Setting<std::string> format = row("format", a_video_format(), otherwise("the first that fits"),
                                    Restart::kCamera, "The format that the camera sends.");
  Setting<bool> monochrome =
      row("monochrome", a_switch(), usually("false"), Restart::kCamera,
          "The sensor has no colour filters, although its driver offers only Bayer formats.");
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
  bool is_monochrome = false;

  bool operator==(const V4l2Request&) const = default;
};

V4l2Request v4l2_request(const SettingValues& camera);

}  // namespace tagd
