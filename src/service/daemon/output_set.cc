#include "service/daemon/output_set.h"

#include <algorithm>

namespace tagd {

void OutputSet::apply(const Settings& settings, const Rows& asked) {
  const auto before = entries_.copy();
  const auto after = std::make_shared<Entries>();
  Entries retired;
  Rows changed = asked;
  for (const OutputKind& kind : output_kinds()) {
    bool restarts = !applied_;
    for (const SettingRow* row : kind.rows) {
      if (applied_ && !settings.values.differs(*applied_, *row)) continue;
      changed.push_back(row);
      restarts = restarts || row->restart == Restart::kOutput;
    }
    for (const Entry& entry : *before) {
      if (entry.kind == &kind) (restarts ? retired : *after).push_back(entry);
    }
    for (auto& output : restarts ? kind.open(settings, inputs_) : Outputs()) {
      const auto same = std::ranges::find_if(retired, [&](const Entry& old) {
        return old.kind == &kind && !output->key().empty() && old.output->key() == output->key();
      });
      if (same != retired.end()) {
        std::exchange(output, same->output)->close();
        retired.erase(same);
      }
      after->push_back({&kind, output});
    }
  }

  const Event applied = SettingsApplied{settings, changed};
  for (const Entry& entry : *after) entry.output->notify(applied);
  entries_.replace(after);
  applied_ = settings.values;
  for (const Entry& entry : retired) {
    entry.output->close();
    entry.output->notify(applied);
  }
}

void OutputSet::publish(const Publication& publication) const {
  const auto entries = entries_.copy();
  for (const bool is_first_round : {true, false}) {
    for (const auto& [kind, output] : *entries) {
      if (kind->goes_first == is_first_round) output->publish(publication);
    }
  }
}

void OutputSet::notify(const Event& event) const {
  const auto entries = entries_.copy();
  for (const Entry& entry : *entries) entry.output->notify(event);
}

std::vector<Route> OutputSet::routes() const {
  std::vector<Route> routes;
  const auto entries = entries_.copy();
  for (const Entry& entry : *entries) {
    for (Route& route : entry.output->routes()) {
      // The output must outlive the answer, even if a reload ends it meanwhile.
      route.answer = [output = entry.output, answer = route.answer](const HttpRequest& request) {
        return answer(request);
      };
      routes.push_back(std::move(route));
    }
  }
  return routes;
}

std::vector<OutputStatus> OutputSet::status() const {
  std::vector<OutputStatus> statuses;
  const auto entries = entries_.copy();
  for (const Entry& entry : *entries) {
    if (const std::optional<OutputStatus> status = entry.output->status())
      statuses.push_back(*status);
  }
  return statuses;
}

bool OutputSet::feeds_a_robot() const {
  return std::ranges::any_of(*entries_.copy(), &OutputKind::feeds_a_robot, &Entry::kind);
}

void OutputSet::report_news(bool may_throw) {
  for (const OutputStatus& output : status()) {
    News& news = news_.try_emplace(output.name, News{LimitedLog(output.name)}).first->second;
    const bool has_dropped = std::exchange(news.dropped, output.dropped) < output.dropped;
    const bool works = output.problem.empty();
    if (std::exchange(news.problem, output.problem) != output.problem) {
      if (!works && output.is_essential && may_throw) throw Error(output.problem);
      news.log.write(works ? LogLevel::kInfo : LogLevel::kError,
                     works ? "working again" : output.problem);
    } else if (has_dropped && works) {
      news.log.write(LogLevel::kWarning,
                     "too slow; frames lost so far: " + std::to_string(output.dropped));
    }
    news.log.catch_up();
  }
}

void OutputSet::close() {
  const auto entries = entries_.copy();
  for (const Entry& entry : *entries) entry.output->close();
}

}  // namespace tagd
