#include "outputs/networktables/robot_feed.h"

#include <algorithm>
#include <utility>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/log.h"
#include "formats/layout/frc_fields.h"
#include "outputs/networktables/nt_link.h"

namespace tagd {
namespace {

/// Not a default, nor the topic's end.
bool has_time(const NtUpdate& update) { return update.time_us > 1; }

/// From a double, or from a Rotation2d.
double heading_rad(const NtUpdate& update) {
  const auto* rotation = std::get_if<NtBytes>(&update.value);
  if (!rotation || rotation->bytes.size() != sizeof(double)) return update.as<double>();
  return ByteReader(rotation->bytes).number<double>();
}

/// From a Pose2d, or from a list of x, y and yaw.
OdometrySample odometry_at(std::chrono::nanoseconds time, const NtUpdate& update) {
  if (const auto* pose = std::get_if<NtBytes>(&update.value)) {
    ByteReader fields(pose->bytes);
    if (fields.rest().size() != 3 * sizeof(double)) throw InputError("the odometry is no Pose2d");
    return {time, fields.number<double>(), fields.number<double>(), fields.number<double>()};
  }
  const auto& list = update.as<std::vector<double>>();
  if (list.size() != 3) throw InputError("the odometry is not x, y and yaw");
  return {time, list[0], list[1], list[2]};
}

std::vector<int> excluded_ids(const NtUpdate& update) {
  std::vector<int> ids;
  if (update.has_ended()) return ids;
  for (const std::int64_t id : update.as<std::vector<std::int64_t>>()) {
    if (id < 0 || id > INT32_MAX) throw InputError("no tag has such an id");
    ids.push_back(static_cast<int>(id));
  }
  return ids;
}

/// From a Transform3d or a Pose3d.
Pose mount_of(const NtUpdate& update) {
  ByteReader fields(update.as<NtBytes>().bytes);
  if (fields.rest().size() != 7 * sizeof(double)) throw InputError("the mount is no Transform3d");
  Pose pose;
  for (double& length_m : pose.translation_m) length_m = fields.number<double>();
  for (double& part : pose.rotation) part = fields.number<double>();
  return pose;
}

/// From a field's name, or from a layout's text.
Layout layout_of(const std::string& text) {
  if (const auto field = frc_fields().find(text); field != frc_fields().end()) return field->second;
  if (text.find('{') == std::string::npos)
    throw InputError("it is neither JSON, nor the name of a field such as frc2026-welded");
  Layout layout = parse_layout(text);
  if (layout.tags.size() > RobotFeed::kMaxLayoutTags)
    throw InputError("it has over " + std::to_string(RobotFeed::kMaxLayoutTags) + " tags");
  return layout;
}

/// 0 for one that is out of range.
int number_up_to(int most, const NtUpdate& update) {
  const std::int64_t number = update.has_ended() ? 0 : update.as<std::int64_t>();
  return number >= 0 && number <= most ? static_cast<int>(number) : 0;
}

}  // namespace

RobotFeed::RobotFeed(NtSession& session, const std::string& table, RobotInputLog& inputs)
    : session_(session),
      folder_(table + "/inputs/"),
      inputs_(inputs),
      ticks_until_lapse_(std::chrono::seconds(1) / NtLink::kTick) {
  subscribe(folder_ + "heading", &RobotFeed::take_heading);
  subscribe(folder_ + "odometry", &RobotFeed::take_odometry);
  subscribe(folder_ + "excluded_tags", &RobotFeed::take_excluded_tags);
  subscribe(folder_ + "recording", &RobotFeed::take_recording);
  subscribe(folder_ + "layout", &RobotFeed::take_layout);
  session_.watch_folder(folder_ + "mounts/");
  subscribe_to_match("/FMSInfo/", "FMSControlData");
  subscribe_to_match("/DriverStation/", "ControlWord");  // From WPILib 2027 on.
}

void RobotFeed::subscribe(const std::string& topic, Take take) {
  session_.subscribe(topic, std::bind_front(take, this));
}

/// The mode comes last, so that a match that is under way has its name by then.
void RobotFeed::subscribe_to_match(const std::string& table, const std::string& control_word) {
  session_.subscribe(table + "EventName", [this](const NtUpdate& update) {
    match_.event =
        update.has_ended() ? "" : update.as<NtText>().utf8.substr(0, Match::kMaxEventBytes);
  });
  session_.subscribe(table + "MatchType", [this](const NtUpdate& update) {
    match_.type =
        static_cast<MatchType>(number_up_to(static_cast<int>(MatchType::kElimination), update));
  });
  session_.subscribe(table + "MatchNumber", [this](const NtUpdate& update) {
    match_.number = number_up_to(Match::kMaxNumber, update);
  });
  session_.subscribe(table + "ReplayNumber", [this](const NtUpdate& update) {
    match_.replay = number_up_to(Match::kMaxNumber, update);
  });
  subscribe(table + control_word, &RobotFeed::take_mode);
}

void RobotFeed::follow_mounts(const std::vector<std::string>& cameras) {
  for (const std::string& camera : cameras) {
    if (!has_mount_.try_emplace(camera, false).second) continue;
    session_.subscribe(folder_ + "mounts/" + camera,
                       std::bind_front(&RobotFeed::take_mount, this, camera));
  }
  if (!cameras.empty()) warn_of_stray_mounts(cameras);
}

void RobotFeed::warn_of_stray_mounts(const std::vector<std::string>& cameras) {
  constexpr std::size_t kMaxNameBytes = 256;
  for (const auto& [topic, id] : session_.unread_topics()) {
    const std::string name = topic.substr(0, kMaxNameBytes);
    if (stray_mounts_.size() == NtSession::kMaxUnreadTopics || !stray_mounts_.insert(name).second)
      continue;
    std::string text = "the robot's mount " + name + " is not used: no camera has that name";
    const char* separator = "; the cameras are ";
    for (const std::string& camera : cameras) text += std::exchange(separator, ", ") + camera;
    log_warning(text);
  }
}

/// ntcore sends no value that equals the last. So each holds for as long as the server is heard,
/// which is at each tick.
void RobotFeed::note_contact() {
  RobotContact contact = {{}, session_.clock().offset(), monotonic_now() + 2 * NtLink::kTick};
  if (heading_) inputs_.hold_heading(*heading_, contact.until);
  if (mode_) {
    contact.state.is_enabled = mode_->is_enabled;
    contact.state.is_autonomous = mode_->is_autonomous;
    if (mode_->is_on_field) contact.state.match = match_;
  }
  inputs_.set_contact(std::move(contact));
}

void RobotFeed::tick() {
  if (ticks_until_lapse_ == 0 || --ticks_until_lapse_ > 0) return;
  if (!has_excluded_tags_) take_excluded_tags({});
  if (layout_text_.empty()) inputs_.add(LayoutSent{monotonic_now(), nullptr});
  for (const auto& [camera, has_mount] : has_mount_) {
    if (!has_mount) take_mount(camera, {});
  }
}

void RobotFeed::take_heading(const NtUpdate& update) {
  if (update.has_ended()) heading_.reset();
  if (!has_time(update)) return;
  const HeadingSample sample = {session_.from_server_us(update.time_us), heading_rad(update)};
  inputs_.add(sample);
  heading_ = sample;
}

void RobotFeed::take_odometry(const NtUpdate& update) {
  if (has_time(update)) inputs_.add(odometry_at(session_.from_server_us(update.time_us), update));
}

void RobotFeed::take_excluded_tags(const NtUpdate& update) {
  inputs_.add(ExcludedTags{monotonic_now(), excluded_ids(update)});
  has_excluded_tags_ = true;
}

void RobotFeed::take_recording(const NtUpdate& update) {
  if (!update.has_ended()) inputs_.add(RecordingAsked{monotonic_now(), update.as<bool>()});
}

void RobotFeed::take_layout(const NtUpdate& update) {
  const std::string_view text = update.has_ended() ? "" : update.as<NtText>().utf8;
  if (text == layout_text_) return;
  layout_text_ = text;
  try {
    const auto layout = text.empty() ? nullptr : std::make_shared<Layout>(layout_of(layout_text_));
    inputs_.add(LayoutSent{monotonic_now(), layout});
  } catch (const InputError& error) {
    log_warning(std::string("the robot's layout is not used: ") + error.what());
    inputs_.add(LayoutSent{monotonic_now(), nullptr});  // The one before may be another field's.
    throw;
  }
}

void RobotFeed::take_mount(const std::string& camera, const NtUpdate& update) {
  const auto time = has_time(update) ? session_.from_server_us(update.time_us) : monotonic_now();
  inputs_.add(MountSample{time, camera,
                          update.has_ended() ? std::nullopt : std::optional(mount_of(update))});
  has_mount_[camera] = true;
}

void RobotFeed::take_mode(const NtUpdate& update) {
  const auto is_match_start = [&] {
    return mode_ && mode_->is_enabled && mode_->is_autonomous && mode_->is_on_field;
  };
  const bool had_begun = is_match_start();
  mode_ = update.has_ended() ? std::nullopt : std::optional(mode_of(update));
  if (!had_begun && is_match_start()) inputs_.add(MatchBegan{monotonic_now()});
}

/// Until 2026 an integer of flags, and then a struct whose last byte has them.
RobotFeed::Mode RobotFeed::mode_of(const NtUpdate& update) {
  if (const auto* word = std::get_if<NtBytes>(&update.value); word && word->bytes.size() == 8) {
    const auto flags = static_cast<std::uint8_t>(word->bytes.back());
    return {.is_enabled = (flags & 0x04) != 0,
            .is_autonomous = (flags & 0x03) == 1,
            .is_on_field = (flags & 0x10) != 0};
  }
  const std::int64_t flags = update.as<std::int64_t>();
  return {.is_enabled = (flags & 0x01) != 0,
          .is_autonomous = (flags & 0x02) != 0,
          .is_on_field = (flags & 0x10) != 0};
}

}  // namespace tagd
