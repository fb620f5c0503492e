#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <string_view>

// What `ros2 node list` reads: a ParticipantEntitiesInfo of rmw_dds_common.

namespace tagd {

inline constexpr const char* kGraphTopic = "ros_discovery_info";
inline constexpr std::string_view kGraphType = "rmw_dds_common/msg/ParticipantEntitiesInfo";

/// Of an id in that message. The wrong one can crash the other nodes.
inline constexpr std::size_t kHumbleGidBytes = 24;
inline constexpr std::size_t kJazzyGidBytes = 16;

struct GraphEntry {
  using Guid = std::array<char, 16>;

  Guid participant = {};
  std::string node;  ///< With its namespace, such as "/robot/tagd".
  std::set<Guid> readers = {};
  std::set<Guid> writers = {};
};

std::string graph_message(const GraphEntry& entry, std::size_t gid_bytes);

/// Nothing unless the message is whole with just one of the two.
std::optional<std::size_t> gid_bytes_in(std::string_view message);

}  // namespace tagd
