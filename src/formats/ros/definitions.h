#pragma once

// The texts that describe ROS 2's messages in a bag: the fields, and then each type that they use.

#define TAGD_ROS_USES(type, fields)                                                    \
  "================================================================================\n" \
  "MSG: " type "\n" fields

#define TAGD_ROS_HEADER                                                                \
  TAGD_ROS_USES("std_msgs/Header", "builtin_interfaces/Time stamp\nstring frame_id\n") \
  TAGD_ROS_USES("builtin_interfaces/Time", "int32 sec\nuint32 nanosec\n")

#define TAGD_ROS_XYZ "float64 x\nfloat64 y\nfloat64 z\n"
#define TAGD_ROS_VECTOR TAGD_ROS_USES("geometry_msgs/Vector3", TAGD_ROS_XYZ)
#define TAGD_ROS_QUATERNION TAGD_ROS_USES("geometry_msgs/Quaternion", TAGD_ROS_XYZ "float64 w\n")
