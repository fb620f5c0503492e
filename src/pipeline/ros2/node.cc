#include "pipeline/ros2/node.h"

#include <functional>
#include <thread>

#include "base/clock.h"
#include "base/log.h"
#include "base/system/machine.h"
#include "formats/ros/names.h"
#include "tagd/error.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr auto kRound = 200ms;
constexpr int kIdleRounds = 5;
constexpr std::size_t kMaxGraphBytes = 1 << 20;

/// ROS passes over a participant that names no enclave.
constexpr const char* kEnclave = "enclave=/;";

DdsTopic graph_topic() {
  return {kGraphTopic, dds_type_name(kGraphType), {.is_latched = true, .depth = 1}};
}

std::size_t gid_bytes_of(RosDistro distro) {
  if (distro == RosDistro::kAuto) return 0;
  return distro == RosDistro::kHumble ? kHumbleGidBytes : kJazzyGidBytes;
}

}  // namespace

/// Holds the nodes of the process, and does their housekeeping.
class RosNode::Keeper {
 public:
  std::shared_ptr<RosNode> join(const NodeOptions& options) {
    const auto nodes = nodes_.lock();
    if (const auto old = nodes->find(options.domain); old != nodes->end()) {
      const std::shared_ptr<RosNode>& node = old->second.node;
      old->second.idle_rounds = 0;
      if (node->options_ != options) node->is_outdated_ = true;
      if (!node->is_outdated_) return node;
      if (node.use_count() > 1) throw Error("the ROS 2 node is starting again");
      nodes->erase(old);
    }
    return nodes->emplace(options.domain, Kept{std::make_shared<RosNode>(options)})
        .first->second.node;
  }

 private:
  struct Kept {
    std::shared_ptr<RosNode> node;
    int idle_rounds = 0;
  };

  void run(const std::stop_token& stop) {
    pthread_setname_np(pthread_self(), "ros2 node");
    for (; !stop.stop_requested(); sleep_until(monotonic_now() + kRound, stop)) {
      const auto nodes = nodes_.lock();
      for (auto& [domain, kept] : *nodes) {
        kept.idle_rounds = kept.node.use_count() > 1 ? 0 : kept.idle_rounds + 1;
        kept.node->keep_house();
      }
      std::erase_if(*nodes,
                    [](const auto& entry) { return entry.second.idle_rounds > kIdleRounds; });
    }
  }

  Guarded<std::map<int, Kept>> nodes_;
  std::jthread thread_{std::bind_front(&Keeper::run, this)};
};

std::shared_ptr<RosNode> RosNode::join(const NodeOptions& options) {
  static Keeper keeper;
  return keeper.join(options);
}

RosNode::RosNode(NodeOptions options)
    : options_(std::move(options)),
      had_network_(options_.is_localhost_only || Machine().has_network()),
      gid_bytes_(gid_bytes_of(options_.distro)),
      participant_(options_.domain, options_.is_localhost_only, kEnclave),
      entry_({participant_.entity().guid(), options_.name}),
      graph_writer_(participant_, graph_topic()) {
  if (!is_listed()) graph_reader_.emplace(participant_, graph_topic(), kMaxGraphBytes);
}

std::shared_ptr<void> RosNode::list(std::set<DdsGuid> GraphEntry::*side, const DdsGuid& guid) {
  (*entry_.lock().*side).insert(guid);
  return {nullptr, [this, side, guid](void*) { (*entry_.lock().*side).erase(guid); }};
}

void RosNode::keep_house() try {
  // Cyclone keeps the interface that it first chose, which early in a boot is loopback.
  if (!had_network_ && Machine().has_network()) is_outdated_ = true;
  participant_.follow_writers();

  // The other nodes' entries show which distribution they are of.
  if (const auto other = graph_reader_ ? graph_reader_->take({}) : std::nullopt)
    gid_bytes_ = gid_bytes_in(other->cdr).value_or(0);
  if (!is_listed()) return;
  graph_reader_.reset();
  const std::string message = graph_message(entry_.copy(), gid_bytes_);
  if (message != announced_) graph_writer_.write(message);
  announced_ = message;
} catch (const Error& error) {
  log_debug(error.what());  // The next round tries again.
}

}  // namespace tagd
