#include "outputs/networktables/nt_session.h"

#include <algorithm>
#include <utility>

#include "base/document/json_writer.h"
#include "tagd/error.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

/// Every value, as soon as ntcore will send it.
constexpr std::string_view kSubscriptionOptions = R"({"all":true,"periodic":0.005})";

nanoseconds checked_time(std::int64_t time_us) {
  if (time_us < 0 || time_us > ServerClock::kMaxTime / 1us) throw InputError("an impossible time");
  return 1us * time_us;
}

/// 1 if the work throws InputError.
int failures_of(const auto& work) {
  try {
    work();
    return 0;
  } catch (const InputError&) {
    return 1;
  }
}

}  // namespace

std::int64_t NtSession::publish(std::string_view name, std::string_view type,
                                std::string_view properties) {
  JsonWriter json;
  json.key("name").text(name).key("pubuid").integer(++last_id_).key("type").text(type);
  request("publish", json.key("properties").raw(properties).take());
  // A topic that exists already takes no properties from a new publisher.
  if (properties != "{}") {
    request("setproperties",
            JsonWriter().key("name").text(name).key("update").raw(properties).take());
  }
  return last_id_;
}

void NtSession::unpublish(std::int64_t id) {
  request("unpublish", JsonWriter().key("pubuid").integer(id).take());
}

void NtSession::set(std::int64_t id, std::int64_t time_us, const NtValue& value) {
  append_nt_value(values_, id, time_us, value);
}

void NtSession::publish_schema(std::string_view type, std::string_view schema_type,
                               std::string_view text) {
  const std::string name = std::string("/.schema/").append(type);
  set(publish(name, schema_type, R"({"retained":true})"), 0, NtBytes{text});
}

void NtSession::subscribe(std::string name, Subscriber subscriber) {
  request_topics(name, kSubscriptionOptions);
  // ntcore announces a topic to a client only once, however many subscriptions match it.
  const auto known = unread_topics_.extract(name);
  subscriptions_.push_back({std::move(name), std::move(subscriber),
                            known ? std::optional(known.mapped()) : std::nullopt});
}

void NtSession::watch_folder(std::string folder) {
  request_topics(folder, R"({"prefix":true,"topicsonly":true})");
  watched_folder_ = std::move(folder);
}

void NtSession::request_topics(std::string_view name, std::string_view options) {
  JsonWriter json;
  json.key("topics").open('[').text(name).close(']').key("subuid").integer(++last_id_);
  request("subscribe", json.key("options").raw(options).take());
}

void NtSession::request(std::string_view method, std::string_view parameters) {
  if (requests_.size_bytes() == 0) requests_.open('[');
  requests_.open('{').key("method").text(method);
  requests_.key("params").open('{').raw(parameters).close('}').close('}');
}

int NtSession::take_text(std::string_view message) {
  NtControl control;
  int malformed = failures_of([&] { control = parse_nt_control(message); });
  for (const NtAnnouncement& topic : control.announcements) {
    note_unread(topic);
    for (Subscription& subscription : subscriptions_) {
      if (subscription.name != topic.name) continue;
      subscription.id = topic.exists ? std::optional(topic.id) : std::nullopt;
      if (!topic.exists) malformed += failures_of([&] { subscription.subscriber({}); });
    }
  }
  return malformed + control.malformed_entries;
}

void NtSession::note_unread(const NtAnnouncement& topic) {
  unread_topics_.erase(topic.name);
  const bool is_unread = topic.exists && watched_folder_ &&
                         topic.name.starts_with(*watched_folder_) &&
                         std::ranges::count(subscriptions_, topic.name, &Subscription::name) == 0;
  if (is_unread && unread_topics_.size() < kMaxUnreadTopics) unread_topics_[topic.name] = topic.id;
}

int NtSession::take_binary(std::string_view message, nanoseconds now) {
  int malformed = 0;
  while (!message.empty()) {
    NtUpdate update;
    // Past a broken value, there is no telling where the next one starts.
    if (failures_of([&] { update = take_nt_update(message); }) > 0) return malformed + 1;
    malformed += failures_of([&] {
      if (update.id == kNtClockId) return take_time(update, now);
      const auto found = std::ranges::find(subscriptions_, update.id, &Subscription::id);
      if (found == subscriptions_.end()) return;
      if (update.has_ended()) throw InputError("a wrong type");
      found->subscriber(update);
    });
  }
  return malformed;
}

void NtSession::take_time(const NtUpdate& answer, nanoseconds now) {
  const auto* sent_ns = std::get_if<std::int64_t>(&answer.value);
  if (!sent_ns || *sent_ns < 0 || *sent_ns > now.count()) throw InputError("a time never sent");
  clock_.add({nanoseconds(*sent_ns), checked_time(answer.time_us), now});
  if (!clock_.is_settled()) ask_for_time();
}

std::optional<NtMessage> NtSession::next_message(nanoseconds now) {
  if (std::exchange(is_question_due_, false)) {
    NtMessage question;
    append_nt_value(question.bytes, kNtClockId, 0, std::int64_t{now.count()});
    return question;
  }
  // A topic is published before its values.
  if (requests_.size_bytes() > 0)
    return NtMessage{std::exchange(requests_, JsonWriter()).close(']').take(), true};
  if (!values_.empty()) return NtMessage{std::exchange(values_, {})};
  return std::nullopt;
}

std::int64_t NtSession::to_server_us(nanoseconds time) const {
  return std::max<std::int64_t>((time + clock_.offset()) / 1us, 2);
}

nanoseconds NtSession::from_server_us(std::int64_t time_us) const {
  return checked_time(time_us) - clock_.offset();
}

}  // namespace tagd
