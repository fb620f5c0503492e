#pragma once

#include "formats/result/frame_report.h"
#include "pipeline/settings.h"

namespace tagd {

/// A landing target, from the vehicle, with forward, right and down for axes.
struct TargetSighting {
  Pose pose;  ///< Its x is the top of the tag or a bundle's y, and its z points into the ground.
  bool has_sure_rotation;
};

/// Picks the target of the settings out of results.
class TargetFinder {
 public:
  TargetFinder() = default;

  /// Throws SettingsError if no camera could ever place the target.
  explicit TargetFinder(const Settings& settings);

  [[nodiscard]] bool has_target() const { return !mounts_.empty(); }

  /// Whether any camera that could see the target does.
  [[nodiscard]] bool looks_down() const;

  /// Nothing unless the target is there just once, at a place that is sure.
  [[nodiscard]] std::optional<TargetSighting> find(const FrameReport& report) const;

 private:
  std::string name_;
  bool is_bundle_ = false;
  std::map<std::string, Pose> mounts_;
};

}  // namespace tagd
