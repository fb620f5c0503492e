#pragma once

#include <optional>
#include <vector>

#include "draw/random.h"
#include "tagd/detection.h"
#include "tagd/layout.h"
#include "tagd/lens.h"

// Detections that are computed from known poses, and measures of what comes back.

namespace tagd {

inline constexpr double kTagSizeM = 0.1651;
inline constexpr double kChiSquared6At95 = 12.59;

/// 1280 x 800, with barrel distortion.
Lens wide_lens();

/// Sixteen tags in pairs on the walls of a room of 8 by 6 m, whose middle is the origin.
Layout room_layout();

/// Moved and turned at random, with these deviations along each axis.
Pose disturbed(const Pose& pose, double sigma_m, double sigma_deg, Random& random);

/// In view of wide_lens(), and tilted away from the line of sight by up to that much.
Pose random_tag_pose(double min_range_m, double max_range_m, double max_tilt_deg, Random& random);

/// With exact corners. Nothing unless the tag's front is wholly in the frame.
std::optional<Detection> see_tag(const Lens& lens, const Pose& tag_in_camera, int id = 0);

/// Those of a layout's tags that a camera (x forward, y left, z up) sees at a usable angle.
std::vector<Detection> see_layout(const Lens& lens, const Layout& layout, const Pose& camera);

/// Disturbs the corners, and says so in the covariance. A corner's errors in x and y are
/// correlated, so a solver that reads only the diagonal is found out.
void add_noise(Detection& tag, double sigma_px, Random& random);

double distance_m(const Pose& a, const Pose& b);
double angle_deg(const Pose& a, const Pose& b);
double chi_squared(const PoseEstimate& estimate, const Pose& truth);

}  // namespace tagd
