#include "service/daemon/output_set.h"

#include <algorithm>

namespace tagd {
namespace {

struct Plan {
  std::string definition;
  std::function<std::unique_ptr<Output>()> make;
};

std::string definition_of(const NetworkTablesOptions& options) {
  std::string text = "networktables " + std::to_string(static_cast<int>(options.photon.version)) +
                     (options.photon.reports_latency ? " late" : " prompt");
  for (const HostPort& server : options.servers) text.append(" ").append(to_string(server));
  return text + ' ' + options.table;
}

/// In the order of publishing: the most urgent first.
std::vector<Plan> plan_outputs(const Settings& settings, const RobotInputs& inputs) {
  std::vector<Plan> plans;
  if (const std::optional<NetworkTablesOptions>& tables = settings.networktables) {
    plans.push_back(
        {definition_of(*tables), [&] { return make_networktables_output(*tables, inputs); }});
  }
  for (const HostPort& receiver : settings.udp) {
    plans.push_back(
        {"udp " + to_string(receiver), [&] { return make_udp_output(receiver, inputs); }});
  }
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

OutputSet::OutputSet(PoseHub& poses)
    : inputs_{
          .add_heading = [&poses](std::chrono::nanoseconds time,
                                  double yaw_rad) { poses.headings().add(time.count(), yaw_rad); },
          .exclude_tags = std::bind_front(&PoseHub::exclude_tags, &poses),
          .switch_recording = std::bind_front(&OutputSet::switch_recording, this)} {}

void OutputSet::apply(const Settings& settings) {
  const Entries before = entries();
  const auto after = std::make_shared<std::vector<Entry>>();
  for (const auto& [definition, make] : plan_outputs(settings, inputs_)) {
    const auto kept = std::ranges::find(*before, definition, &Entry::definition);
    after->push_back(kept != before->end() ? *kept : Entry{definition, make()});
  }
  for (const Entry& entry : *after) entry.output->note_settings(settings);
  {
    const std::lock_guard lock(mutex_);
    if (is_recording_by_setting_ != settings.is_recording) is_recording_ = settings.is_recording;
    for (const Entry& entry : *after) entry.output->switch_recording(is_recording_);
    entries_ = after;
  }
  is_recording_by_setting_ = settings.is_recording;
  has_recorder_ = settings.record.has_value();
  for (const auto& [definition, output] : *before) {
    if (std::ranges::count(*after, definition, &Entry::definition) == 0) output->close();
  }
  if (!settings.networktables) inputs_.exclude_tags({});
}

void OutputSet::publish(const Publication& publication) const {
  for_each([&](Output& output) { output.publish(publication); });
}

void OutputSet::note_cameras(const std::vector<CameraStatus>& cameras) const {
  for_each([&](Output& output) { output.note_cameras(cameras); });
}

void OutputSet::switch_recording(bool is_on) {
  const std::lock_guard lock(mutex_);
  is_recording_ = is_on;
  for (const Entry& entry : *entries_) entry.output->switch_recording(is_on);
}

void OutputSet::close() {
  for_each([](Output& output) { output.close(); });
}

std::vector<OutputStatus> OutputSet::status() const {
  std::vector<OutputStatus> statuses;
  for_each([&](const Output& output) { statuses.push_back(output.status()); });
  return statuses;
}

OutputSet::Entries OutputSet::entries() const {
  const std::lock_guard lock(mutex_);
  return entries_;
}

}  // namespace tagd
