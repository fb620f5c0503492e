#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tagd/robot_solver.h"

namespace tagd {

/// Where the robot says that a camera was at one frame.
struct SentMount {
  std::optional<Pose> pose;  ///< Nothing if it moves, and no sample tells where it was.
  PoseSigma sigma = {};      ///< What not having a sample at this very time adds to its error.
  bool moves = false;
};

/// What a frame's poses depended on besides the frame and the settings. It is recorded with the
/// frame, so that a replay gives the same poses.
struct PoseInputs {
  std::int64_t turn = 0;  ///< Counts the frames of all cameras, in the order of their fusion.
  std::optional<Heading> heading = std::nullopt;
  std::vector<int> excluded_ids = {};

  // From the robot, in place of those of the settings.
  std::optional<SentMount> mount = std::nullopt;
  std::shared_ptr<const Layout> layout = {};
};

/// It says only whether there is a layout, which is stored apart.
std::string to_json(const PoseInputs& inputs);

/// Nothing for text that to_json did not write, such as none.
std::optional<PoseInputs> parse_pose_inputs(
    std::string_view json, const std::function<std::shared_ptr<const Layout>()>& stored_layout);

}  // namespace tagd
