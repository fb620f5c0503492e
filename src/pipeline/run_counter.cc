#include "pipeline/run_counter.h"

namespace tagd {

void RunCounter::end_run() {
  if (last_) ++run_;
  last_.reset();
  last_of_topic_.clear();
}

std::int64_t RunCounter::count(const std::string& topic, std::chrono::nanoseconds time,
                               std::optional<std::int64_t> turn) {
  const Mark now = {file_, time, turn};
  if (goes_back(topic, now)) end_run();
  if (last_of_topic_.size() == kMaxTopics) last_of_topic_.clear();
  last_ = last_of_topic_[topic] = now;
  return run_;
}

bool RunCounter::goes_back(const std::string& topic, const Mark& now) const {
  const auto is_turns_behind = [&](const Mark& before, std::int64_t turns) {
    return now.turn && before.turn && *now.turn + turns <= *before.turn;
  };
  if (const auto own = last_of_topic_.find(topic); own != last_of_topic_.end()) {
    const Mark& before = own->second;
    const bool is_time_behind =
        now.file == before.file ? now.time < before.time - kMaxLateness : now.time <= before.time;
    if (is_time_behind || is_turns_behind(before, 0)) return true;
  }
  // A camera that is new, or was down for long, has the others to go by. A new run starts a file.
  return last_ && now.file != last_->file &&
         (is_turns_behind(*last_, kMaxLateTurns) || now.time < last_->time - kMaxLateness);
}

}  // namespace tagd
