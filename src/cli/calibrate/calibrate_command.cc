#include "cli/board_flags.h"
#include "cli/calibrate/calibrate.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/service_table.h"
#include "sources/v4l2/v4l2_table.h"

namespace tagd {

const CalibrateTable kCalibrate;

Rows calibrated_camera_rows() { return joined({kSensor.rows, kV4l2.rows, {&kReplay.topic}}); }

Command calibrate_command() {
  return {
      .name = "calibrate",
      .operands = " INPUT...",
      .summary = "Calibrate a lens from views of a board.",
      .details =
          "An input is a folder, an image, a video or a recording; or one camera, under /dev, as "
          "argus:NUMBER or as gst:PIPELINE, which is read until the views suffice or Ctrl-C. The "
          "defaults are those of 'tagd print --board=charuco'.",
      .rows =
          joined({kBoard.rows, kCalibrate.rows, calibrated_camera_rows(), {&kService.log_level}}),
      .run = calibrate};
}

}  // namespace tagd
