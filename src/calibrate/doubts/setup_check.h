#pragma once

#include <memory>
#include <span>

#include "formats/result/doubt.h"
#include "tagd/robot_solver.h"

namespace tagd {

/// What one frame shows of the set-up.
struct Evidence {
  std::string camera;
  double time_s;
  Lens lens;
  std::optional<Pose> mount;
  std::shared_ptr<const CameraView> view;  ///< Null if it only introduces its camera.
  std::optional<LayoutPose> camera_pose;
  std::optional<Heading> heading;
};

struct MovedTag {
  Family family;
  int id;
  std::array<double, 3> shift_m;  ///< Along the layout's axes.
};

struct Verdict {
  std::vector<Doubt> doubts;
  std::vector<MovedTag> moved_tags;
};

/// Checks the set-up against the recent frames: several tags, several cameras, the floor, the gyro
/// and time all check each other. The same evidence always gives the same verdicts.
class SetupCheck {
 public:
  /// What the settings admit to be off raises no doubt.
  SetupCheck(const RobotOptions& robot, const Uncertainty& uncertainty);
  ~SetupCheck();

  /// Takes what has come since the last call, which should be about half a second ago.
  Verdict judge(std::span<const Evidence> news);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tagd
