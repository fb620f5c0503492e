#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "draw/annotate.h"
#include "formats/result/frame_report.h"
#include "pipeline/settings/pose_settings.h"

namespace tagd {

/// Adds the poses of tags and of the camera to one camera's reports. With no calibration, it does
/// nothing.
class CameraPoser {
 public:
  /// Throws InputError for settings that cannot give what they ask for.
  CameraPoser(const PoseSettings& settings, CameraGeometry geometry);

  /// Throws InputError if the calibration does not suit a frame of this size.
  void note_frame_size(int width, int height);

  /// What the user has not yet been told of the calibration, and of how it suits the frames.
  std::vector<std::string> take_warnings();

  /// For a frame of the size that was noted.
  void add_poses(FrameReport& report, std::span<const int> excluded_ids);

  void draw_axes(RgbImage& picture, const FrameReport& report) const;

  [[nodiscard]] const CameraGeometry& geometry() const { return geometry_; }

  [[nodiscard]] bool has_lens(const std::optional<Lens>& lens) const {
    return geometry_.calibration && geometry_.calibration->lens == lens;
  }

 private:
  CameraGeometry geometry_;
  std::optional<PoseSolver> solver_;
  std::vector<std::string> warnings_;
  std::pair<int, int> noted_size_;
};

}  // namespace tagd
