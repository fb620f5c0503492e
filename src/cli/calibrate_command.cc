#include <gflags/gflags.h>

#include "cli/board_flags.h"
#include "cli/calibrate.h"

DEFINE_string(model, "standard",
              "standard (default), with 5 coefficients; rational, with 8, for wide lenses; or "
              "fisheye.");
DEFINE_bool(keep_poor, false,
            "Write even a calibration that is not to be trusted, marked as such.");

namespace tagd {

Command calibrate_command() {
  return with_board_flags(
      {.name = "calibrate",
       .operands = " INPUT...",
       .summary = "Calibrate a lens from views of a board.",
       .details =
           "An input is a folder, an image, a video or a recording; or one camera, under /dev or "
           "as gst:PIPELINE, which is read until the views suffice or Ctrl-C. The defaults are "
           "those of 'tagd print --board=charuco'.",
       .flags = {"model", "format", "width", "height", "fps", "exposure_ms", "gain", "topic",
                 "keep_poor"},
       .run = calibrate,
       .flag_help = {
           {"family", "An aprilgrid's family. Default: Kalibr's tag36h11Border2."},
           {"tag_size", "Metres along the side of an aprilgrid's tag. Default: 0.022."},
           {"output",
            "The calibration, as ROS's YAML. Default: calibration.yaml. For NAME.yaml, the picture "
            "of its coverage and errors is NAME.coverage.png."}}});
}

}  // namespace tagd
