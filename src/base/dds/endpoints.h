#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <string_view>

#include "base/dds/participant.h"

// Writers and readers of messages that are CDR already. Their participant must outlive them.

namespace tagd {

/// Any thread may use it.
class DdsWriter {
 public:
  /// Throws Error.
  DdsWriter(const DdsParticipant& participant, const DdsTopic& topic);

  /// It waits for no reader. Throws Error.
  void write(const std::string& cdr) const;

  /// Whether every reliable reader has acknowledged what was written so far, or does in this time.
  /// It is also true if the writer never paused to ask.
  [[nodiscard]] bool is_heard_within(std::chrono::nanoseconds time) const;

  [[nodiscard]] std::int64_t readers() const { return readers_; }
  [[nodiscard]] std::int64_t readers_lost() const { return readers_lost_; }
  [[nodiscard]] DdsGuid guid() const { return writer_.guid(); }

 private:
  std::int32_t create(const DdsParticipant& participant, const DdsQos& qos);

  std::atomic<std::int64_t> readers_ = 0;
  std::atomic<std::int64_t> readers_lost_ = 0;
  mutable std::atomic<std::chrono::nanoseconds> last_write_ = {};
  mutable std::atomic<std::int64_t> pauses_ = 0;
  DdsEntity topic_;
  DdsEntity writer_;
};

struct DdsMessage {
  std::shared_ptr<const void> owner;
  std::string_view cdr;  ///< Empty if it was too large.
  std::size_t size_bytes;
  std::chrono::nanoseconds sent;     ///< By the writer's wall clock, which may be wrong.
  std::chrono::nanoseconds arrival;  ///< On the monotonic clock.
};

/// For one thread.
class DdsReader {
 public:
  /// Throws Error.
  DdsReader(const DdsParticipant& participant, const DdsTopic& topic, std::size_t max_bytes);

  /// The oldest that is queued, or that comes in this time.
  std::optional<DdsMessage> take(std::chrono::nanoseconds patience);

  /// How many messages have gone missing on the way since the last call.
  std::int64_t take_losses();

  [[nodiscard]] DdsGuid guid() const { return reader_.guid(); }

 private:
  DdsEntity topic_;
  DdsEntity reader_;
  DdsEntity has_message_;
  DdsEntity waitset_;
};

}  // namespace tagd
