#include "service/review/marks.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "base/text.h"
#include "formats/result/json_report.h"
#include "service/review/reasons.h"

namespace tagd {
namespace {

using enum MarkKind;

constexpr std::array kKindNames = {"jump", "dropped", "ambiguous", "doubt", "outage"};

// What noise may explain, and what the fastest of FRC's robots can add to that.
constexpr double kNoiseM = 0.15;
constexpr double kNoiseDeg = 10;
constexpr double kTopSpeedMPerS = 6;
constexpr double kTopTurnDegPerS = 900;

/// A turn is weighed by how far it swings a point this far out.
constexpr double kMetresPerDegree = kNoiseM / kNoiseDeg;

constexpr std::size_t kMaxNamedTags = 2;
constexpr std::int64_t kMergeUs = 500'000;
constexpr std::int64_t kMinOutageUs = 200'000;
constexpr std::int64_t kMinOutageIntervals = 5;
constexpr std::int64_t kFirstIntervalUs = 400'000;
constexpr std::int64_t kMinLackOfPoseUs = 500'000;

std::string seconds_text(std::int64_t time_us) {
  return with_decimals(static_cast<double>(time_us) / 1e6, 1) + " s";
}

std::vector<Doubt> doubts_in(std::string_view json) try {
  return parse_report(json).doubts;
} catch (const InputError&) {
  return {};
}

}  // namespace

std::optional<Jump> Jump::between(const FloorPose& from, const FloorPose& to, std::int64_t gap_us) {
  const double gap_s = std::abs(static_cast<double>(gap_us)) / 1e6;
  const double turn_deg = (to.yaw_rad - from.yaw_rad) * 180 / std::numbers::pi;
  const Jump jump = {std::hypot(to.x_m - from.x_m, to.y_m - from.y_m),
                     std::abs(std::remainder(turn_deg, 360))};
  const bool is_too_far = jump.shift_m > kNoiseM + kTopSpeedMPerS * gap_s ||
                          jump.turn_deg > kNoiseDeg + kTopTurnDegPerS * gap_s;
  return is_too_far && std::abs(gap_us) <= kMaxGapUs ? std::optional(jump) : std::nullopt;
}

std::string Jump::size_text() const {
  return with_decimals(shift_m, 2) + " m" +
         (turn_deg > kNoiseDeg ? " and " + with_decimals(turn_deg, 0) + " degrees" : "");
}

void Marks::add(const TimedResult& frame, const Glance& glance) {
  if (frame.follows_break) {
    reach_end();
    cameras_.clear();
    poses_.clear();
    start_us_ = frame.position_us;
  }
  now_us_ = frame.position_us;
  look_for_outage(frame, glance);
  if (glance.pose) look_at_pose(frame, glance);
}

void Marks::add_loss(const std::string& cause) {
  note(kOutage, "loss", {now_us_, now_us_, now_us_, {}, "Part of the recording is lost: " + cause});
}

void Marks::reach_end() {
  for (const auto& [name, camera] : cameras_) {
    if (now_us_ - camera.last_us > kMinOutageUs + kMinOutageIntervals * camera.interval_us)
      note_gap("camera " + name, camera.last_us, name + " gave no frame");
  }
  note_lack_of_pose();
}

bool Marks::is_full() const {
  return std::ranges::any_of(marks_, [](const auto& kind) { return kind.size() == kMaxOfAKind; });
}

void Marks::look_for_outage(const TimedResult& frame, const Glance& glance) {
  const auto [entry, is_new] =
      cameras_.try_emplace(frame.camera, Camera{start_us_, kFirstIntervalUs, glance.frame});
  Camera& camera = entry->second;
  const std::int64_t gap_us = now_us_ - camera.last_us;
  const std::int64_t missing = glance.frame - camera.last_frame - 1;
  if (gap_us > std::max(kMinOutageUs, kMinOutageIntervals * camera.interval_us)) {
    // A camera that is down counts no frames.
    const bool has_counted = missing > gap_us / (2 * std::max<std::int64_t>(camera.interval_us, 1));
    note_gap("camera " + frame.camera, camera.last_us,
             has_counted ? "The frames of " + frame.camera + " were dropped or not recorded"
                         : frame.camera + " gave no frame");
    camera.interval_us = 2 * camera.interval_us + 1;  // In case it has only slowed down.
  } else if (!is_new) {
    camera.interval_us = std::max(gap_us, camera.interval_us / 2);
  }
  camera.last_us = now_us_;
  camera.last_frame = glance.frame;
}

void Marks::look_at_pose(const TimedResult& frame, const Glance& glance) {
  const auto mark = [&](std::string text, double size_m = 0) {
    return Mark{now_us_, now_us_, now_us_, frame.camera, std::move(text), size_m};
  };
  const std::string owner = glance.is_robots ? "" : frame.camera;
  const auto whose = [&] { return owner.empty() ? "The pose" : "The pose of " + owner; };
  if (glance.is_robots) note_lack_of_pose();
  if (const auto last = poses_.find(owner); last != poses_.end()) {
    const auto& [pose, position_us] = last->second;
    if (const auto jump = Jump::between(pose, *glance.pose, now_us_ - position_us)) {
      note(kJump, owner,
           mark(whose() + " jumped by " + jump->size_text(),
                std::max(jump->shift_m, kMetresPerDegree * jump->turn_deg)));
    }
  }
  poses_[owner] = {*glance.pose, now_us_};

  if (glance.is_ambiguous) note(kAmbiguous, owner, mark(whose() + " is ambiguous"));
  if (glance.dropped_ids.size() > kMaxNamedTags) {
    note(kDropped, "several", mark("Several tags are dropped"));
  } else {
    for (const int id : glance.dropped_ids)
      note(kDropped, std::to_string(id), mark("Tag " + std::to_string(id) + " is dropped"));
  }
  if (glance.doubts.empty()) return;
  if (glance.doubts != doubts_json_) doubts_ = doubts_in(frame.json);
  doubts_json_ = glance.doubts;
  for (const Doubt& doubt : doubts_) {
    const std::string text = "tagd doubts " + subject_of(doubt);
    note(kDoubt, text, mark(text));
  }
}

void Marks::note_lack_of_pose() {
  const auto robot = poses_.find("");
  if (robot == poses_.end()) return;
  std::int64_t interval_us = kFirstIntervalUs;
  for (const auto& [name, camera] : cameras_)
    interval_us = std::min(interval_us, camera.interval_us);
  if (now_us_ - robot->second.position_us > kMinLackOfPoseUs + 2 * interval_us)
    note_gap("pose", robot->second.position_us, "There was no robot pose");
}

/// A gap that goes on in a growing file is noted again, and then takes its own place.
void Marks::note_gap(const std::string& subject, std::int64_t since_us, const std::string& words) {
  const Mark mark = {since_us,
                     now_us_,
                     (since_us + now_us_) / 2,
                     {},
                     words + " for " + seconds_text(now_us_ - since_us)};
  std::vector<Mark>& outages = marks_[static_cast<std::size_t>(kOutage)];
  const auto latest = latest_.find({kOutage, subject});
  if (latest != latest_.end() && outages[latest->second].start_us == since_us) {
    outages[latest->second] = mark;
    return;
  }
  latest_.erase({kOutage, subject});
  note(kOutage, subject, mark);
}

void Marks::note(MarkKind kind, const std::string& subject, Mark mark) {
  std::vector<Mark>& marks = marks_.at(static_cast<std::size_t>(kind));
  const auto latest = latest_.find({kind, subject});
  if (latest == latest_.end() || mark.start_us - marks[latest->second].end_us > kMergeUs) {
    if (marks.size() == kMaxOfAKind) return;
    latest_[{kind, subject}] = marks.size();
    marks.push_back(std::move(mark));
    return;
  }
  Mark& old = marks[latest->second];
  old.end_us = std::max(old.end_us, mark.end_us);
  ++old.count;
  // A jump back is as large as the jump, and tells less.
  constexpr double kClearlyLarger = 1.5;
  if (mark.size_m <= kClearlyLarger * old.size_m) return;
  mark.start_us = old.start_us;
  mark.count = old.count;
  old = std::move(mark);
}

void Marks::write(JsonWriter& json, std::int64_t from_us, std::int64_t to_us) const {
  std::array<std::int64_t, kKinds> counts = {};
  json.key("marks").open('[');
  for (std::size_t kind = 0; kind < kKinds; ++kind) {
    std::vector<const Mark*> shown;
    for (const Mark& mark : marks_[kind]) {
      if (mark.end_us >= from_us && mark.start_us <= to_us) shown.push_back(&mark);
    }
    counts[kind] = std::ssize(shown);
    std::ranges::stable_sort(shown, std::greater(), [](const Mark* mark) {
      return std::pair(mark->size_m, mark->end_us - mark->start_us);
    });
    for (const Mark* mark : std::span(shown).first(std::min(shown.size(), kMaxShown))) {
      json.open('{').key("kind").text(kKindNames[kind]).key("text").text(mark->text);
      json.key("start_us").integer(mark->start_us).key("end_us").integer(mark->end_us);
      json.key("position_us").integer(mark->position_us).key("camera").text(mark->camera);
      json.key("count").integer(mark->count).close('}');
    }
  }
  json.close(']').key("mark_counts").open('{');
  for (std::size_t kind = 0; kind < kKinds; ++kind)
    json.key(kKindNames[kind]).integer(counts[kind]);
  json.close('}');
}

}  // namespace tagd
