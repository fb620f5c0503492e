#pragma once

#include <string>
#include <string_view>

// What ROS 2 calls its topics and types in DDS.

namespace tagd {

/// Such as "rt/front/detections" for "/front/detections".
inline std::string dds_topic_name(std::string_view topic) { return "rt" + std::string(topic); }

/// Such as "std_msgs::msg::dds_::String_" for "std_msgs/msg/String".
std::string dds_type_name(std::string_view type);

/// What an endpoint says of its type from Iron on, where a reader warns if it is missing. Empty for
/// a type that tagd does not use.
std::string type_hash_note(std::string_view type);

}  // namespace tagd
