#include "daemon/output_set.h"

#include <algorithm>

namespace tagd {
namespace {

struct Plan {
  std::string definition;
  std::function<std::unique_ptr<Output>()> make;
};

/// In the order of publishing: the most urgent first.
std::vector<Plan> plan_outputs(const Settings& settings) {
  std::vector<Plan> plans;
  if (!settings.jsonl.empty()) {
    plans.push_back({"jsonl " + settings.jsonl, [&] {
                       return make_jsonl_output(settings.jsonl, !settings.has_live_camera());
                     }});
  }
  if (const std::optional<RecordOptions>& record = settings.record) {
    plans.push_back({"record " + std::to_string(record->max_file_bytes) + ' ' +
                         std::to_string(record->max_total_bytes) + ' ' + record->folder.string(),
                     [&] {
                       return make_recording_output(
                           std::bind_front(&Recorder::write, std::make_shared<Recorder>(*record)));
                     }});
  }
  return plans;
}

}  // namespace

void OutputSet::apply(const Settings& settings) {
  const Entries before = entries();
  const auto after = std::make_shared<std::vector<Entry>>();
  for (const auto& [definition, make] : plan_outputs(settings)) {
    const auto kept = std::ranges::find(*before, definition, &Entry::definition);
    after->push_back(kept != before->end() ? *kept : Entry{definition, make()});
  }
  for (const Entry& entry : *after) entry.output->note_settings(settings);
  {
    const std::lock_guard lock(mutex_);
    entries_ = after;
  }
  for (const auto& [definition, output] : *before) {
    if (std::ranges::count(*after, definition, &Entry::definition) == 0) output->close();
  }
}

void OutputSet::publish(const Publication& publication) const {
  const Entries all = entries();
  for (const Entry& entry : *all) entry.output->publish(publication);
}

void OutputSet::switch_recording(bool is_on) const {
  const Entries all = entries();
  for (const Entry& entry : *all) entry.output->switch_recording(is_on);
}

void OutputSet::close() {
  const Entries all = entries();
  for (const Entry& entry : *all) entry.output->close();
}

std::vector<OutputStatus> OutputSet::status() const {
  const Entries all = entries();
  std::vector<OutputStatus> statuses;
  for (const Entry& entry : *all) statuses.push_back(entry.output->status());
  return statuses;
}

OutputSet::Entries OutputSet::entries() const {
  const std::lock_guard lock(mutex_);
  return entries_;
}

}  // namespace tagd
