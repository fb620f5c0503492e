#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/guarded.h"

struct dds_qos;

namespace tagd {

using DdsGuid = std::array<char, 16>;

/// No message is larger. One of over twice this size is not even put together.
inline constexpr std::size_t kMaxDdsMessageBytes = std::size_t{64} << 20;

/// What a 1080p picture needs to arrive without loss.
inline constexpr std::int64_t kWantedReceiveBufferBytes = 4 << 20;

/// Cyclone asks readers to acknowledge only once a writer has paused for about this long.
inline constexpr std::chrono::milliseconds kDdsHeartbeatInterval{5};

/// Owns one of Cyclone's handles.
class DdsEntity {
 public:
  /// Takes what made it, and throws Error if that is a failure.
  DdsEntity(std::int32_t handle, const std::string& name);
  DdsEntity(const DdsEntity&) = delete;
  DdsEntity& operator=(const DdsEntity&) = delete;
  ~DdsEntity();

  [[nodiscard]] std::int32_t handle() const { return handle_; }
  [[nodiscard]] DdsGuid guid() const;

 private:
  std::int32_t handle_;
};

struct DdsQos {
  bool is_reliable = true;
  bool is_latched = false;  ///< A reader that comes late gets the last message.
  int depth = 10;           ///< Of the queue, in which a new message replaces the oldest.
  std::string user_data = {};

  bool operator==(const DdsQos&) const = default;

  [[nodiscard]] std::unique_ptr<dds_qos, void (*)(dds_qos*)> for_cyclone() const;
};

struct DdsTopic {
  std::string name;
  std::string type;
  DdsQos qos = {};
};

/// This process in one domain, which can have only one at a time. Any thread may use it.
class DdsParticipant {
 public:
  static constexpr std::size_t kMaxKnownWriters = 20'000;

  /// CYCLONEDDS_URI adds to its configuration. Throws Error.
  DdsParticipant(int domain, bool is_localhost_only, const std::string& user_data);

  [[nodiscard]] const DdsEntity& entity() const { return participant_; }

  /// One for each writer that there is now, of those that are wanted.
  std::vector<DdsTopic> offers(const std::function<bool(const DdsTopic&)>& is_wanted);

  /// Takes in which writers have come and gone. Call it now and then, or that news piles up.
  void follow_writers();

 private:
  DdsEntity domain_;
  DdsEntity participant_;
  DdsEntity news_of_writers_;
  Guarded<std::map<std::uint64_t, DdsTopic>> writers_;
};

}  // namespace tagd
