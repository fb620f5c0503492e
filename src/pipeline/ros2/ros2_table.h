#pragma once

#include <map>

#include "base/settings/setting_values.h"
#include "pipeline/ros2/node.h"

namespace tagd {

inline constexpr std::string_view kTopicPrefix = "ros2:";

/// For a camera's source.
inline bool names_a_topic(const std::string& source) { return source.starts_with(kTopicPrefix); }

/// A name that ROS accepts for a topic or a node, from the root. Throws InputError.
std::string checked_ros_name(std::string name);

using Renames = std::map<std::string, std::string, std::less<>>;

ValueType<std::optional<int>> a_domain();
ValueType<std::string> a_ros_name();
ValueType<Renames> some_renames(bool are_topics);

struct Ros2Table : SettingTable {
  Setting<std::optional<int>> domain =
      row(with_flag("domain", "ros2"), a_domain(), usually("off"), Restart::kOutput,
          "Publishes to ROS 2, in this ROS_DOMAIN_ID.");
  Setting<std::string> node = row(with_flag("node", "ros2_node"), a_ros_name(), usually("/tagd"),
                                  Restart::kOutput, "The node's name, with its namespace.");
  Setting<RosDistro> distro =
      row(with_flag("distro", "ros2_distro"), one_of<RosDistro>({"auto", "humble", "jazzy"}),
          usually("auto"), Restart::kOutput,
          "Whose list of nodes to join. auto asks ROS_DISTRO, and then the other nodes.");
  Setting<bool> localhost_only =
      row(with_flag("localhost_only", "ros2_localhost_only"), a_switch(),
          otherwise("what ROS_LOCALHOST_ONLY or ROS_AUTOMATIC_DISCOVERY_RANGE says"),
          Restart::kOutput, "Keeps ROS 2 on loopback, without multicast.");
  Setting<bool> best_effort = row(
      with_flag("best_effort", "ros2_best_effort"), a_switch(), usually("false"), Restart::kOutput,
      "Publishes the cameras' topics and the robot's pose without resending.");
  Setting<Renames> topics =
      row(with_flag("topics", "ros2_topics"), some_renames(true), kUnset, Restart::kOutput,
          "Other names for the topics that tagd publishes.");
  Setting<Renames> frames =
      row(with_flag("frames", "ros2_frames"), some_renames(false), kUnset, Restart::kOutput,
          "Other names for frames, such as those of tags, cameras, map and base_link.");
  Setting<bool> robot_transform =
      row(with_flag("robot_transform", "ros2_robot_transform"), a_switch(), usually("false"),
          Restart::kOutput, "Also puts the robot's pose on /tf, from map to base_link.");
  Setting<std::string> heading =
      row(with_flag("heading", "ros2_heading"), a_ros_name(), kUnset, Restart::kOutput,
          "An Imu or Odometry topic whose yaw is the robot's heading.");
  Setting<double> heading_offset_deg =
      row(with_flag("heading_offset_deg", "ros2_heading_offset_deg"), a_number(-360, 360),
          usually("0"), Restart::kOutput, "The heading in the layout when that yaw is 0.");
  Setting<std::string> odometry =
      row(with_flag("odometry", "ros2_odometry"), a_ros_name(), kUnset, Restart::kOutput,
          "An Odometry topic to record, for a survey.");
};

extern const Ros2Table kRos2;

/// For a row that asks for ROS 2. Throws SettingsError in a build with -DTAGD_ROS2=OFF.
void require_dds(const SettingValues& values, const SettingRow& row);

/// What the settings leave open comes from ROS's variables in the environment. Throws
/// SettingsError.
NodeOptions node_options(const SettingValues& values);

/// A warning if the environment names another domain than the settings, which must name one.
std::string doubt_about_domain(const SettingValues& values);

}  // namespace tagd
