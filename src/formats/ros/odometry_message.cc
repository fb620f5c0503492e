#include "formats/ros/odometry_message.h"

#include "formats/ros/cdr.h"
#include "formats/ros/definitions.h"

namespace tagd {
namespace {

// clang-format off
constexpr std::string_view kOdometryDefinition =
    "std_msgs/Header header\nstring child_frame_id\ngeometry_msgs/PoseWithCovariance pose\n"
    "geometry_msgs/TwistWithCovariance twist\n"
    TAGD_ROS_USES("geometry_msgs/PoseWithCovariance", "Pose pose\nfloat64[36] covariance\n")
    TAGD_ROS_USES("geometry_msgs/Pose", "Point position\nQuaternion orientation\n")
    TAGD_ROS_USES("geometry_msgs/Point", TAGD_ROS_XYZ)
    TAGD_ROS_USES("geometry_msgs/TwistWithCovariance", "Twist twist\nfloat64[36] covariance\n")
    TAGD_ROS_USES("geometry_msgs/Twist", "Vector3 linear\nVector3 angular\n")
    TAGD_ROS_HEADER TAGD_ROS_VECTOR TAGD_ROS_QUATERNION;
// clang-format on

double yaw_rad_of(const std::array<double, 4>& rotation) {
  const auto [w, x, y, z] = rotation;
  return std::atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z);
}

}  // namespace

RosMessage odometry_message(const OdometrySample& sample) {
  constexpr std::array<double, 36 + 6 + 36> kCovariancesAndSpeeds = {};
  const double half_rad = sample.yaw_rad / 2;
  CdrWriter cdr;
  cdr.header({sample.time, "odom"}).text("base_link");
  cdr.pose({{sample.x_m, sample.y_m, 0}, {std::cos(half_rad), 0, 0, std::sin(half_rad)}});
  return {"/tagd/odometry", kOdometryType, kOdometryDefinition,
          cdr.numbers(kCovariancesAndSpeeds).take()};
}

OdometrySample parse_odometry_message(std::string_view message) {
  CdrReader cdr(message);
  const std::chrono::nanoseconds time = cdr.header().stamp;
  cdr.text();
  const Pose pose = cdr.pose();
  return checked({time, pose.translation_m[0], pose.translation_m[1], yaw_rad_of(pose.rotation)});
}

OdometrySample parse_imu_message(std::string_view message) {
  CdrReader cdr(message);
  const std::chrono::nanoseconds time = cdr.header().stamp;
  const auto [x, y, z, w] = cdr.numbers<4>();
  if (cdr.number<double>() == -1 || std::hypot(w, std::hypot(x, y, z)) == 0)
    throw InputError("it has no orientation");
  return checked({time, 0, 0, yaw_rad_of({w, x, y, z})});
}

}  // namespace tagd
