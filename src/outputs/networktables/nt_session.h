#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/document/json_writer.h"
#include "base/link/server_clock.h"
#include "outputs/networktables/nt_control.h"
#include "outputs/networktables/nt_values.h"

namespace tagd {

struct NtMessage {
  std::string bytes;
  bool is_text = false;
};

/// A client's side of one NetworkTables 4 connection, without the socket. Publish nothing until the
/// clock is settled.
class NtSession {
 public:
  static constexpr std::size_t kMaxUnreadTopics = 64;

  /// Gets each value of a topic, and monostate when the topic ends. Throws InputError to refuse it.
  using Subscriber = std::function<void(const NtUpdate&)>;

  /// Returns the id for its values. `properties` is a JSON object.
  std::int64_t publish(std::string_view name, std::string_view type, std::string_view properties);
  void unpublish(std::int64_t id);
  void set(std::int64_t id, std::int64_t time_us, const NtValue& value);

  /// Tells dashboards and logs the layout of a type, such as "struct:Pose3d".
  void publish_schema(std::string_view type, std::string_view schema_type, std::string_view text);

  void subscribe(std::string name, Subscriber subscriber);

  /// Asks which topics there are in one folder, but not for their values.
  void watch_folder(std::string folder);
  /// Those of that folder that have no subscriber, with their ids.
  [[nodiscard]] const std::map<std::string, std::int64_t>& unread_topics() const {
    return unread_topics_;
  }

  /// The question for the time also shows the server that the client is alive.
  void ask_for_time() { is_question_due_ = true; }

  /// Each returns how many malformed parts it dropped.
  int take_text(std::string_view message);
  int take_binary(std::string_view message, std::chrono::nanoseconds now);

  /// Call it only when the message can leave at once, since it may hold the time.
  std::optional<NtMessage> next_message(std::chrono::nanoseconds now);
  [[nodiscard]] bool has_unsent_values() const { return !values_.empty(); }

  ServerClock& clock() { return clock_; }

  /// Not below 2, since 0 and 1 mean other things.
  [[nodiscard]] std::int64_t to_server_us(std::chrono::nanoseconds time) const;
  /// Throws InputError for a time that no server has.
  [[nodiscard]] std::chrono::nanoseconds from_server_us(std::int64_t time_us) const;

 private:
  struct Subscription {
    std::string name;
    Subscriber subscriber;
    std::optional<std::int64_t> id = std::nullopt;
  };

  void request(std::string_view method, std::string_view parameters);
  void request_topics(std::string_view name, std::string_view options);
  void note_unread(const NtAnnouncement& topic);
  void take_time(const NtUpdate& answer, std::chrono::nanoseconds now);

  ServerClock clock_;
  bool is_question_due_ = true;
  std::int64_t last_id_ = 0;
  std::vector<Subscription> subscriptions_;
  std::optional<std::string> watched_folder_;
  std::map<std::string, std::int64_t> unread_topics_;
  JsonWriter requests_;
  std::string values_;
};

/// A topic that is published for as long as it exists. Its session must outlive it.
class NtTopic {
 public:
  NtTopic(NtSession& session, const std::string& name, std::string_view type,
          std::string_view properties = "{}")
      : session_(session), id_(session.publish(name, type, properties)) {}
  NtTopic(const NtTopic&) = delete;
  NtTopic& operator=(const NtTopic&) = delete;
  ~NtTopic() { session_.unpublish(id_); }

  void set(std::int64_t time_us, const NtValue& value) { session_.set(id_, time_us, value); }

 private:
  NtSession& session_;
  std::int64_t id_;
};

}  // namespace tagd
