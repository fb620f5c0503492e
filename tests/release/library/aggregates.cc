// The initialisers are positional, so a member that is added anywhere but last fails here. Members
// of one type get different values, so two that change places fail too.

#include <tagd/calibration.h>
#include <tagd/detector.h>
#include <tagd/robot_solver.h>

#include "check.h"

namespace {

using namespace tagd;
using Strings = std::vector<std::string>;

const Lens kLens{640, 400, LensModel::kFisheye, 1, 2, 3, 4, {5, 6}};
const Pose kPose{{1, 2, 3}, {0, 1, 0, 0}};
const PoseEstimate kEstimate{kPose, {4, 5}, 6, true};
const TagResidual kResidual{Family::kTag25h9, 2, true, 3, 4};
const LayoutPose kLayoutPose{kEstimate, {kResidual}};

void check_detector_inputs() {
  CHECK(kLens.width == 640 && kLens.height == 400 && kLens.model == LensModel::kFisheye);
  CHECK(kLens.fx == 1 && kLens.fy == 2 && kLens.cx == 3 && kLens.cy == 4);
  CHECK(kLens.coefficients == std::array<double, 12>{5, 6});

  const Calibration calibration{kLens, {"a"}};
  CHECK(calibration.lens == kLens && calibration.warnings == Strings{"a"});

  const DetectorOptions options{Backend::kCuda, Mode::kFast, 2,    {Family::kTag16h5}, 3, 4,
                                GpuWait::kSpin, {5, 6},      kLens};
  CHECK(options.backend == Backend::kCuda && options.mode == Mode::kFast && options.decimate == 2);
  CHECK(options.families == std::vector{Family::kTag16h5} && options.max_hamming == 3);
  CHECK(options.threads == 4 && options.gpu_wait == GpuWait::kSpin);
  CHECK(options.ids == std::vector{5, 6} && options.lens == kLens);

  const FrameView frame{&kLens, 1, 2, 3, PixelFormat::kGray16, 10};
  CHECK(frame.data == &kLens && frame.width == 1 && frame.height == 2 && frame.stride_bytes == 3);
  CHECK(frame.format == PixelFormat::kGray16 && frame.bit_depth == 10);
}

void check_detector_outputs() {
  const Point point{1, 2};
  CHECK(point.x == 1 && point.y == 2);

  const Detection tag{Family::kTag25h9, 2, 3, 4, point, {{{5, 6}, {7, 8}}}, {9}, 10, true, false};
  CHECK(tag.family == Family::kTag25h9 && tag.id == 2 && tag.hamming == 3 && tag.margin == 4);
  CHECK(tag.center == point && tag.corners == std::array<Point, 4>{{{5, 6}, {7, 8}}});
  CHECK(tag.corner_covariance == std::array<double, 64>{9} && tag.corner_sigma_px == 10);
  CHECK(tag.covered && !tag.cut_off);
  CHECK(Detection{Family::kTag25h9, 0, 0, 0, {}, {}, {}, 0, false, true}.cut_off);

  const DetectionResult result{{tag}, true};
  CHECK(result.detections == std::vector{tag} && result.buffers_grew);

  const StagePicture picture{"a", 1, 2, {3, 4}};
  CHECK(picture.name == "a" && picture.width == 1 && picture.height == 2);
  CHECK(picture.rgb == std::vector<std::uint8_t>{3, 4});
}

void check_solver_inputs() {
  const LayoutTag tag{1, kPose, Family::kTag25h9, 2.0};
  CHECK(tag.id == 1 && tag.pose == kPose && tag.family == Family::kTag25h9 && tag.size_m == 2);

  const Layout layout{{tag}, 1, 2, {"a"}};
  CHECK(layout.tags == std::vector{tag} && layout.length_m == 1 && layout.width_m == 2);
  CHECK(layout.warnings == Strings{"a"});

  const TagSize size{1, Family::kTag25h9, 2};
  CHECK(size.size_m == 1 && size.family == Family::kTag25h9 && size.id == 2);

  const Uncertainty sigmas{2, 3, 4, 5};
  CHECK(sigmas.lens_sigma_percent == 2 && sigmas.lens_sigma_px == 3);
  CHECK(sigmas.layout_sigma_m == 4 && sigmas.layout_sigma_deg == 5);

  const PoseOptions options{kLens, {size}, layout, sigmas};
  CHECK(options.lens == kLens && options.tag_sizes == std::vector{size});
  CHECK(options.layout == layout && options.uncertainty == sigmas);
  CHECK(options != PoseOptions{kLens});

  const RobotOptions robot{true, 2, 3, 4, 5};
  CHECK(robot.on_floor && robot.mount_sigma_m == 2 && robot.mount_sigma_deg == 3);
  CHECK(robot.heading_sigma_deg == 4 && robot.max_frame_gap_ms == 5 && robot != RobotOptions{});

  const Heading heading{1, 2};
  CHECK(heading.yaw_rad == 1 && heading.sigma_rad == 2);

  const RobotFrame frame{"a", kPose, 3, heading};
  CHECK(frame.camera == "a" && frame.mount == kPose && frame.capture_ns == 3);
  CHECK(frame.heading == heading);
}

void check_solver_outputs() {
  CHECK(kPose.translation_m == std::array<double, 3>{1, 2, 3});
  CHECK(kPose.rotation == std::array<double, 4>{0, 1, 0, 0});
  CHECK(kEstimate.pose == kPose && kEstimate.covariance == std::array<double, 36>{4, 5});
  CHECK(kEstimate.error_px == 6 && kEstimate.ambiguous);
  CHECK(kResidual.family == Family::kTag25h9 && kResidual.id == 2 && kResidual.dropped);
  CHECK(kResidual.residual_m == 3 && kResidual.residual_px == 4);
  CHECK(kLayoutPose.pose == kPose && kLayoutPose.tags == std::vector{kResidual});

  const TagPose tag{kEstimate, {{7, 8, 9}}, 10, 11};
  CHECK(tag.pose == kPose && tag.alternative == Pose{{7, 8, 9}});
  CHECK(tag.alternative_error_px == 10 && tag.likelihood_ratio == 11);

  const FramePoses poses{{tag}, kLayoutPose, std::shared_ptr<const CameraView>()};
  CHECK(poses.tags.at(0) == tag && poses.camera == kLayoutPose && !poses.view);

  const RobotPose robot{kLayoutPose, {"a"}, true, false};
  CHECK(robot.tags == kLayoutPose.tags && robot.cameras == Strings{"a"});
  CHECK(robot.heading_used && !robot.floor_used && robot != RobotPose{});
  CHECK(RobotPose{kLayoutPose, {}, false, true}.floor_used);
}

}  // namespace

void check_aggregates() {
  check_detector_inputs();
  check_detector_outputs();
  check_solver_inputs();
  check_solver_outputs();
}
