#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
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
  double bundle_sigma_m = 0.002;  ///< Of a tag within its bundle.
  double bundle_sigma_deg = 0.5;

  bool operator==(const Uncertainty&) const = default;
};

struct PoseOptions {
  Lens lens;
  std::vector<TagSize> tag_sizes = {};  ///< A tag of unknown size gets no pose.
  Layout layout = {};
  Uncertainty uncertainty = {};
  std::vector<Bundle> bundles = {};

  bool operator==(const PoseOptions&) const = default;
};

/// Whether there is a pose and, if not, why. Later releases may add reasons.
enum class PoseStatus : std::uint8_t {
  kSolved,

  // Of a tag.
  kUnknownSize,
  kOutsideLens,    ///< The lens model has no ray for a corner.
  kNotASquare,     ///< The corners are not those of a square's front.
  kBadCovariance,  ///< The detection's corner_covariance is no covariance.
  kNoFit,          ///< No pose near the corners keeps the tag within the lens model's reach.

  // Of a camera or a robot.
  kNoLayout,
  kNoTags,
  kNotInLayout,   ///< None of the frame's tags is in the layout.
  kAllExcluded,   ///< Those that are in it are all excluded.
  kNoUsableTag,   ///< Those that are in it and not excluded have no poses of their own.
  kTagsDisagree,  ///< No pose fits the tags where the layout, and any mounts, put them.
};

/// A sentence for a person. Its words may change between releases.
TAGD_API std::string_view explain(PoseStatus status);

struct CameraView;

struct FramePoses {
  /// One for each detection. Where it is empty, `tag_statuses` says why.
  std::vector<std::optional<TagPose>> tags;
  std::optional<LayoutPose> camera;           ///< If a tag of the layout has a pose.
  std::shared_ptr<const CameraView> view;     ///< What a RobotSolver needs of the frame.
  std::vector<PoseStatus> tag_statuses = {};  ///< One for each of `tags`.
  PoseStatus camera_status = PoseStatus::kNoTags;
  std::vector<BundlePose> bundles = {};  ///< Those in view, in the order of the options.
};

/// Turns one camera's detections into poses. One thread at a time may use a solver.
class TAGD_API PoseSolver {
 public:
  /// Throws InputError for an impossible value, or a tag of the layout or of a bundle that has no
  /// size, or two.
  explicit PoseSolver(PoseOptions options);
  PoseSolver(PoseSolver&& other) noexcept;
  PoseSolver& operator=(PoseSolver&& other) noexcept;
  ~PoseSolver();

  /// Excluded tags get their own poses, but have no part in a bundle's, the camera's or the
  /// robot's. Throws InputError if the lens does not suit a frame of this size; see lens_for_frame.
  FramePoses solve(std::span<const Detection> detections, int width, int height,
                   std::span<const int> excluded_ids = {});

  /// Nothing if no size is known.
  [[nodiscard]] std::optional<double> tag_size_m(Family family, int id) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tagd
