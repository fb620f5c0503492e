#include "pipeline/ros2/ros2_table.h"

#include <cstdlib>

#include "formats/ros/ros_messages.h"

namespace tagd {
namespace {

/// Beyond it, DDS runs out of port numbers.
constexpr int kMaxDomain = 232;

constexpr std::size_t kMaxRenames = 1000;

std::string variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value == nullptr ? "" : value;
}

RosDistro distro_of_environment() {
  const std::string name = variable("ROS_DISTRO");
  for (const char* old : {"foxy", "galactic", "humble"}) {
    if (name == old) return RosDistro::kHumble;
  }
  for (const char* later : {"iron", "jazzy", "kilted", "rolling"}) {
    if (name == later) return RosDistro::kJazzy;
  }
  return RosDistro::kAuto;
}

}  // namespace

std::string checked_ros_name(std::string name) {
  if (!name.starts_with('/')) name = '/' + name;
  if ('/' + ros_name(name) == name) return name;
  throw InputError(
      "a name in ROS has up to 200 letters, digits and underscores between its "
      "slashes, and no part starts with a digit");
}

ValueType<std::optional<int>> a_domain() {
  return {"0 to 232, or off", [](const RawValue& value) -> std::optional<int> {
            if (value.text() == "off") return std::nullopt;
            return value.integer(0, kMaxDomain);
          }};
}

ValueType<std::string> a_ros_name() {
  return {"a name in ROS", [](const RawValue& value) { return checked_ros_name(value.text()); }};
}

ValueType<Renames> some_renames(bool are_topics) {
  return {"up to 1000 of OLD:=NEW", [are_topics](const RawValue& list) {
            Renames renames;
            for (const RawValue& item : list.items()) {
              const std::string text = item.text();
              const std::size_t sign = text.find(":=");
              if (sign == 0 || sign == std::string::npos || sign + 2 == text.size())
                item.fail("it takes OLD:=NEW");
              if (renames.size() == kMaxRenames) item.fail("it takes at most 1000");
              const auto name = [&](const std::string& part) {
                return are_topics ? checked_ros_name(part) : part;
              };
              renames[name(text.substr(0, sign))] = name(text.substr(sign + 2));
            }
            return renames;
          }};
}

const Ros2Table kRos2{SettingTable("ros2")};

void require_dds(const SettingValues& values, const SettingRow& row) {
  if (TAGD_ROS2 != 0) return;
  values.fail(row,
              "this tagd was built without Cyclone DDS, which ROS 2 needs; install cyclonedds-dev "
              "and build with -DTAGD_ROS2=ON");
}

std::string doubt_about_domain(const SettingValues& values) {
  const std::string own = std::to_string(values[kRos2.domain].value());
  const std::string shells = variable("ROS_DOMAIN_ID");
  if (shells.empty() || shells == own) return {};
  return "ros2 is in the domain " + own + ", but ROS_DOMAIN_ID is " + shells;
}

NodeOptions node_options(const SettingValues& values) {
  std::optional<int> domain = values[kRos2.domain];
  if (const std::string id = variable("ROS_DOMAIN_ID"); !domain && !id.empty())
    domain = RawValue(Origin::kFlag, "ROS_DOMAIN_ID", id).integer(0, kMaxDomain);
  const std::string range = variable("ROS_AUTOMATIC_DISCOVERY_RANGE");
  const bool is_usually_local =
      variable("ROS_LOCALHOST_ONLY") == "1" || range == "LOCALHOST" || range == "OFF";
  const RosDistro distro = values[kRos2.distro];
  return {.domain = domain.value_or(0),
          .name = values[kRos2.node],
          .distro = distro == RosDistro::kAuto ? distro_of_environment() : distro,
          .is_localhost_only = values.find(kRos2.localhost_only).value_or(is_usually_local)};
}

}  // namespace tagd
