#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "tagd/detection.h"
#include "tagd/layout.h"
#include "tagd/lens.h"
#include "tagd/pose.h"

namespace tagd {

/// Standard deviations of what no frame shows. The defaults suit a webcam with a calibration of
/// ordinary care, and tags that were placed with a tape measure.
struct Uncertainty {
  /// Of the focal length; of the principal point, in percent of the focal length; and of the
  /// distortion, in percent of the radius one focal length from the axis.
  double lens_sigma_percent = 1;
  double lens_sigma_px = 0.05;  ///< What the lens model leaves unexplained at each corner.
  double layout_sigma_m = 0.015;
  double layout_sigma_deg = 1;

  bool operator==(const Uncertainty&) const = default;
};

struct PoseOptions {
  Lens lens;
  std::vector<TagSize> tag_sizes = {};  ///< A tag of unknown size gets no pose.
  Layout layout = {};
  Uncertainty uncertainty = {};

  bool operator==(const PoseOptions&) const = default;
};

struct CameraView;

struct FramePoses {
  /// One for each detection. It is empty if the size is not known, the lens model has no ray for a
  /// corner, or the corners are not those of a square's front.
  std::vector<std::optional<TagPose>> tags;
  std::optional<LayoutPose> camera;        ///< If a tag of the layout has a pose.
  std::shared_ptr<const CameraView> view;  ///< What a RobotSolver needs of the frame.
};

/// Turns one camera's detections into poses. One thread at a time may use a solver.
class TAGD_API PoseSolver {
 public:
  /// Throws InputError for an impossible value, or a tag of the layout that has no size.
  explicit PoseSolver(PoseOptions options);
  PoseSolver(PoseSolver&& other) noexcept;
  PoseSolver& operator=(PoseSolver&& other) noexcept;
  ~PoseSolver();

  /// Excluded tags get their own poses, but have no part in the camera's or the robot's. Throws
  /// InputError if the lens does not suit a frame of this size; see lens_for_frame.
  FramePoses solve(std::span<const Detection> detections, int width, int height,
                   std::span<const int> excluded_ids = {});

  /// Nothing if no size is known.
  [[nodiscard]] std::optional<double> tag_size_m(Family family, int id) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tagd
