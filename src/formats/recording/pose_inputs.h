#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tagd/robot_solver.h"

namespace tagd {

/// What a frame's poses depended on besides the frame and the settings. It is recorded with the
/// frame, so that a replay gives the same poses.
struct PoseInputs {
  std::int64_t turn = 0;  ///< Counts the frames of all cameras, in the order of their fusion.
  std::optional<Heading> heading = std::nullopt;
  std::vector<int> excluded_ids = {};
};

std::string to_json(const PoseInputs& inputs);

/// Nothing for text that to_json did not write, such as none.
std::optional<PoseInputs> parse_pose_inputs(std::string_view json);

}  // namespace tagd
