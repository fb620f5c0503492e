#include "formats/ros/transforms.h"

#include "base/document/json_writer.h"
#include "formats/ros/cdr.h"
#include "formats/ros/definitions.h"

namespace tagd {
namespace {

// clang-format off
constexpr std::string_view kTransformsDefinition =
    "geometry_msgs/TransformStamped[] transforms\n"
    TAGD_ROS_USES("geometry_msgs/TransformStamped",
                  "std_msgs/Header header\nstring child_frame_id\nTransform transform\n")
    TAGD_ROS_USES("geometry_msgs/Transform", "Vector3 translation\nQuaternion rotation\n")
    TAGD_ROS_HEADER TAGD_ROS_VECTOR TAGD_ROS_QUATERNION;
// clang-format on

}  // namespace

RosMessage transforms_message(std::span<const RosTransform> transforms,
                              std::chrono::nanoseconds time) {
  CdrWriter cdr;
  cdr.number<std::uint32_t>(transforms.size());
  for (const auto& [parent, child, pose] : transforms)
    cdr.header({time, as_utf8(parent)}).text(as_utf8(child)).pose(pose);
  return {"/tf", kTransformsType, kTransformsDefinition, cdr.take()};
}

std::vector<RosTransform> parse_transforms(std::string_view message) {
  CdrReader cdr(message);
  std::vector<RosTransform> transforms;
  for (auto count = cdr.number<std::uint32_t>(); count > 0; --count)
    transforms.push_back({std::string(cdr.header().frame), std::string(cdr.text()), cdr.pose()});
  return transforms;
}

}  // namespace tagd
