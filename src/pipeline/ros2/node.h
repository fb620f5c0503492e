#pragma once

#include <atomic>
#include <memory>

#include "base/dds/endpoints.h"
#include "formats/ros/graph_message.h"

namespace tagd {

enum class RosDistro : std::uint8_t { kAuto, kHumble, kJazzy };

struct NodeOptions {
  int domain = 0;
  std::string name;  ///< With its namespace.
  RosDistro distro = RosDistro::kAuto;
  bool is_localhost_only = false;

  bool operator==(const NodeOptions&) const = default;
};

/// tagd as a node of ROS 2, which its sources and its output share. Any thread may use it.
class RosNode {
 public:
  /// The domain's node, which stays for a moment after its last user, as a camera may be reopening.
  /// Throws Error, also while an outdated node is still in use.
  static std::shared_ptr<RosNode> join(const NodeOptions& options);

  explicit RosNode(NodeOptions options);

  /// Someone wants other options, or the network has come up since. Its users then let go of it.
  [[nodiscard]] bool is_outdated() const { return is_outdated_; }

  /// Whether `ros2 node list` shows it.
  [[nodiscard]] bool is_listed() const { return gid_bytes_ != 0; }

  DdsParticipant& participant() { return participant_; }

  /// Shows an endpoint as the node's own, for as long as the result exists.
  std::shared_ptr<void> list(const DdsReader& reader) {
    return list(&GraphEntry::readers, reader.guid());
  }
  std::shared_ptr<void> list(const DdsWriter& writer) {
    return list(&GraphEntry::writers, writer.guid());
  }

 private:
  class Keeper;

  std::shared_ptr<void> list(std::set<DdsGuid> GraphEntry::*side, const DdsGuid& guid);
  void keep_house();

  const NodeOptions options_;
  const bool had_network_;
  std::atomic<bool> is_outdated_ = false;
  std::atomic<std::size_t> gid_bytes_;  ///< 0 until the distribution is known.
  DdsParticipant participant_;
  Guarded<GraphEntry> entry_;

  // For the keeper's thread.
  DdsWriter graph_writer_;
  std::optional<DdsReader> graph_reader_;
  std::string announced_;
};

}  // namespace tagd
