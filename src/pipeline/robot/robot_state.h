#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tagd {

/// With WPILib's numbers.
enum class MatchType : std::uint8_t { kNone, kPractice, kQualification, kElimination };

/// Such as "qualification". A match of no type is just a "match".
std::string_view type_name(MatchType type);

/// kNone for any other name.
MatchType match_type_named(std::string_view name);

/// As the field names it.
struct Match {
  static constexpr std::size_t kMaxEventBytes = 64;
  static constexpr int kMaxNumber = 65'535;

  std::string event = {};  ///< Any text at all.
  MatchType type = MatchType::kNone;
  int number = 0;
  int replay = 0;  ///< The field counts the first play as 1.

  bool operator==(const Match&) const = default;
};

/// Such as "Qualification 12", or "Qualification 12, replay 2".
std::string label_of(const Match& match);

/// What is known of the robot at one frame.
struct RobotState {
  std::optional<std::int64_t> time_us = {};  ///< The frame's stamp, on the robot's clock.
  std::optional<bool> is_enabled = {};
  std::optional<bool> is_autonomous = {};
  std::optional<Match> match = {};        ///< Only while the robot is connected to a field.
  std::optional<double> latency_ms = {};  ///< From the frame's capture until its result went out.

  bool operator==(const RobotState&) const = default;
};

/// A recording's /CAMERA/robot message, without the keys that are unknown.
std::string to_json(const RobotState& state);

/// Nothing is known from text that to_json did not write, such as none.
RobotState parse_robot_state(std::string_view json);

}  // namespace tagd
