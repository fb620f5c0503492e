#include "service/review/reasons.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/text.h"
#include "service/review/marks.h"

namespace tagd {
namespace {

using enum Tone;
using Ids = std::vector<int>;

/// Less than this is within a tag's own noise.
constexpr double kMinTurnDeg = 5;

/// Such as "3, 4 and 7".
std::string listed(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words)
    text += (text.empty() ? "" : &word == &words.back() ? " and " : ", ") + word;
  return text;
}

/// Such as "tags 3 and 4".
std::string tags_text(const Ids& ids) {
  std::vector<std::string> words;
  for (const int id : ids) words.push_back(std::to_string(id));
  return (ids.size() == 1 ? "tag " : "tags ") + listed(words);
}

template <typename Item>
std::vector<Item> without(std::vector<Item> items, const std::vector<Item>& others) {
  std::erase_if(items, [&](const Item& item) { return std::ranges::count(others, item) > 0; });
  return items;
}

double length_of(const std::array<double, 3>& vector) {
  return std::hypot(vector[0], vector[1], vector[2]);
}

double turn_deg_of(const Pose& pose) {
  return 360 / std::numbers::pi * std::acos(std::min(std::abs(pose.rotation[0]), 1.0));
}

/// A tag as one camera saw it.
struct TagView {
  const ParsedFrame* frame;
  std::size_t detection;
  std::optional<Pose> error;  ///< Where it was seen, from where it was expected.

  [[nodiscard]] const Detection& tag() const { return frame->report.result.detections[detection]; }
  [[nodiscard]] double error_m() const { return error ? length_of(error->translation_m) : 0; }
};

std::vector<TagView> views_of(int id, std::span<const ParsedFrame* const> frames,
                              const Layout& layout) {
  std::vector<TagView> views;
  for (const ParsedFrame* frame : frames) {
    const std::vector<Detection>& tags = frame->report.result.detections;
    for (std::size_t i = 0; i < tags.size(); ++i) {
      if (tags[i].id != id) continue;
      TagView& view = views.emplace_back(TagView{frame, i, std::nullopt});
      const TagPose* seen = frame->report.pose_of(i);
      const std::optional<Pose> expected = expected_pose(*frame, tags[i], layout);
      if (seen != nullptr && expected) view.error = expected->inverse().compose(seen->pose);
    }
  }
  return views;
}

/// Such as "0.31 m (42 px) from where ...".
std::string misplacement(const TagView& view, const RecordedSetup& setup) {
  const std::string origin = "from where the layout and the other tags put it";
  if (!view.error) return "away " + origin;
  const FrameReport& report = view.frame->report;
  std::string text = with_decimals(view.error_m(), 2) + " m ";
  if (const std::optional<Point> place = expected_place(*view.frame, view.tag(), setup)) {
    const double distance_px =
        std::hypot(place->x - view.tag().center.x, place->y - view.tag().center.y);
    if (distance_px < report.width) text += '(' + with_decimals(distance_px, 0) + " px) ";
  }
  if (turn_deg_of(*view.error) < kMinTurnDeg || report.pose_of(view.detection)->ambiguous)
    return text + origin;
  return text + origin + ", and turned by " + with_decimals(turn_deg_of(*view.error), 0) +
         " degrees";
}

std::string likely_cause_of_drop(const TagView& view) {
  const FrameReport& report = view.frame->report;
  if (view.tag().covered) return "Part of it was hidden, so a corner may be wrong.";
  if (view.tag().cut_off) return "The frame's edge cut it, so a corner may be wrong.";
  if (view.tag().hamming > 0) return "Some of its bits were wrong, so it may have been misread.";
  if (report.robot_pose && report.poses.camera) {
    const Ids own = tag_ids(*report.poses.camera, TagUse::kUsed);
    const Ids dropped = tag_ids(*report.robot_pose, TagUse::kDropped);
    if (own.size() > 1 && without(own, dropped).empty()) {
      return "That camera's tags agree with each other, but not with the robot's pose. If that "
             "lasts, check its mount.";
    }
  }
  return "It may have been moved, or the layout may be wrong about it.";
}

std::string why_dropped(int id, std::span<const ParsedFrame* const> frames,
                        const RecordedSetup& setup) {
  const std::string start = "Tag " + std::to_string(id) + " was dropped, because ";
  const std::vector<TagView> views = views_of(id, frames, setup.layout);
  if (views.empty())
    return start + "another camera saw it away from where the layout and the other tags put it.";
  const TagView& worst = *std::ranges::max_element(views, {}, &TagView::error_m);
  const auto is_right = [&](const TagView& view) {
    return &view != &worst && (view.frame == worst.frame || view.error_m() < worst.error_m() / 4);
  };
  return start + worst.frame->report.source + " saw it " + misplacement(worst, setup) + ". " +
         (std::ranges::any_of(views, is_right)
              ? "It was seen in another place too, so this may be a reflection or a spare."
              : likely_cause_of_drop(worst));
}

std::string why_one_tag_is_ambiguous(int id, std::span<const ParsedFrame* const> frames) {
  std::string text = "it rests on tag " + std::to_string(id) + " alone";
  const std::vector<Detection>& tags = frames.front()->report.result.detections;
  const std::size_t index = std::ranges::find(tags, id, &Detection::id) - tags.begin();
  const TagPose* pose = frames.front()->report.pose_of(index);
  if (pose == nullptr) return text + ", and one flat tag fits two poses.";
  const auto [a, b, c, d] = tags[index].corners;
  text += ", which is " + with_decimals(length_of(pose->pose.translation_m), 1) + " m away and " +
          with_decimals(std::hypot(a.x - d.x, a.y - d.y), 0) + " px tall. ";
  const double turn_deg = turn_deg_of(pose->pose.inverse().compose(pose->alternative));
  if (turn_deg < kMinTurnDeg) return text + "Seen so squarely, it hardly shows how it is turned.";
  return text + "A flat tag fits two poses. The other is turned by " + with_decimals(turn_deg, 0) +
         " degrees, and is " + with_decimals(100 * pose->likelihood_ratio, 0) + "% as likely.";
}

std::string why_ambiguous(const LayoutPose& pose, std::span<const ParsedFrame* const> frames) {
  const FrameReport& report = frames.front()->report;
  for (const Doubt& doubt : report.doubts) {
    if (doubt.cause == DoubtCause::kTagSize || doubt.cause == DoubtCause::kLayout ||
        doubt.camera == report.source) {
      return "it rests on " + subject_of(doubt) + ", which tagd doubts.";
    }
  }
  const Ids used = tag_ids(pose, TagUse::kUsed);
  const Ids dropped = tag_ids(pose, TagUse::kDropped);
  if (dropped.size() >= used.size()) {
    return "as many tags speak against it as for it. It kept " + tags_text(used) + " and dropped " +
           tags_text(dropped) + ", but the wrong ones may have won.";
  }
  if (used.size() == 1) return why_one_tag_is_ambiguous(used.front(), frames);
  return "a very different pose fits " + tags_text(used) +
         " almost as well. That happens when tags are far away, close together, or on one wall.";
}

std::string why_no_pose(const ParsedFrame& frame, const RecordedSetup& setup) {
  const std::vector<Detection>& tags = frame.report.result.detections;
  if (tags.empty()) return "it shows no tag.";
  if (setup.layout.tags.empty()) return "the settings had no layout.";
  bool is_any_known = false;
  bool is_any_allowed = false;
  bool is_any_solved = false;
  for (std::size_t i = 0; i < tags.size(); ++i) {
    if (in_layout(tags[i], setup.layout) == nullptr) continue;
    is_any_known = true;
    if (std::ranges::count(frame.excluded_ids, tags[i].id) > 0) continue;
    is_any_allowed = true;
    is_any_solved |= frame.report.pose_of(i) != nullptr;
  }
  if (!is_any_known) return "none of its tags is in the layout.";
  if (!is_any_allowed) return "the settings or the robot had excluded its tags.";
  if (is_any_solved) return "no pose fits its tags where the layout puts them.";
  return setup.lenses.contains(frame.report.source)
             ? "its tags have no size, or the lens model does not reach them."
             : "the camera had no calibration.";
}

/// What differs between two poses that might explain a jump.
std::vector<std::string> changes_between(const FrameReport& before, const FrameReport& now) {
  std::vector<std::string> changes;
  const auto note = [&](bool has_changed, const std::string& words) {
    if (has_changed) changes.push_back(words);
  };
  const LayoutPose& old_pose = *main_pose_of(before);
  const LayoutPose& new_pose = *main_pose_of(now);
  const Ids used = tag_ids(new_pose, TagUse::kUsed);
  const Ids lost = without(tag_ids(old_pose, TagUse::kUsed), used);
  const Ids never_dropped = without(used, tag_ids(old_pose, TagUse::kDropped));
  const Ids gained = without(never_dropped, tag_ids(old_pose, TagUse::kUsed));
  const Ids disputed = without(used, never_dropped);
  note(!disputed.empty(), "used " + tags_text(disputed) + ", which the pose before had dropped");
  note(!lost.empty(), "lost " + tags_text(lost));
  note(!gained.empty(), "gained " + tags_text(gained));
  if (before.robot_pose && now.robot_pose) {
    const RobotPose& was = *before.robot_pose;
    const RobotPose& is = *now.robot_pose;
    const std::vector<std::string> gone = without(was.cameras, is.cameras);
    note(!gone.empty(), "had to do without " + listed(gone));
    note(was.heading_used != is.heading_used,
         is.heading_used ? "took the gyro in" : "left the gyro out");
    note(was.floor_used != is.floor_used,
         is.floor_used ? "was held to the floor again" : "was no longer held to the floor");
  }
  note(old_pose.ambiguous != new_pose.ambiguous,
       new_pose.ambiguous ? "became ambiguous" : "stopped being ambiguous");
  return changes;
}

std::optional<Reason> jump_between(const ParsedFrame& before, const ParsedFrame& frame) {
  if (main_pose_of(before.report) == nullptr) return std::nullopt;  // Its result is damaged.
  const std::int64_t gap_us = frame.position_us - before.position_us;
  const auto jump = Jump::between(floor_pose_of(main_pose_of(before.report)->pose),
                                  floor_pose_of(main_pose_of(frame.report)->pose), gap_us);
  if (!jump) return std::nullopt;
  const std::vector<std::string> changes = changes_between(before.report, frame.report);
  std::string text = "The pose jumped by " + jump->size_text() + " within " +
                     with_decimals(std::ceil(std::abs(static_cast<double>(gap_us)) / 1e3), 0) +
                     " ms.";
  for (const std::string& change : changes) text += " It " + change + '.';
  if (!changes.empty()) return Reason{kBad, text};
  if (main_pose_of(frame.report)->ambiguous)
    return Reason{kBad, text + " It was ambiguous, and went over to another pose that fits."};
  if (before.report.source == frame.report.source)
    return Reason{kBad, text + " It rests on the same tags, so look for blur or a knock."};
  return Reason{kBad, text + " It rests on the same tags, but the pose before came from " +
                          before.report.source + ", so check both mounts."};
}

void add_unused_tags(const ParsedFrame& frame, const Layout& layout, std::vector<Reason>& reasons) {
  Ids excluded;
  Ids unknown;
  for (const Detection& tag : frame.report.result.detections) {
    if (std::ranges::count(frame.excluded_ids, tag.id) > 0) {
      excluded.push_back(tag.id);
    } else if (in_layout(tag, layout) == nullptr) {
      unknown.push_back(tag.id);
    }
  }
  if (!excluded.empty())
    reasons.push_back({kPlain, "The settings or the robot excluded " + tags_text(excluded) + '.'});
  if (!unknown.empty())
    reasons.push_back({kPlain, "The layout does not have " + tags_text(unknown) + '.'});
}

Reason basis_of(const ParsedFrame& frame) {
  const std::optional<RobotPose>& robot = frame.report.robot_pose;
  const std::string tags = tags_text(tag_ids(*main_pose_of(frame.report), TagUse::kUsed));
  if (!robot) {
    return {kPlain,
            "The camera's pose rests on " + tags + ". There is no robot pose, because " +
                (frame.mount ? "none fits the tags and the mounts." : "the camera had no mount.")};
  }
  const char* gyro = robot->heading_used ? ", and on the gyro."
                     : frame.has_heading ? ". The gyro was left out, as the tags contradict it."
                                         : ".";
  return {kPlain, "The pose rests on " + tags + ", seen by " + listed(robot->cameras) + gyro};
}

}  // namespace

std::vector<Reason> reasons_for(const ParsedFrame& frame, const ParsedFrame* before,
                                std::span<const ParsedFrame* const> others,
                                const RecordedSetup& setup) {
  const LayoutPose* pose = main_pose_of(frame.report);
  if (pose == nullptr)
    return {{kWarning, "This frame gave no pose, because " + why_no_pose(frame, setup)}};
  std::vector<const ParsedFrame*> frames = {&frame};
  frames.insert(frames.end(), others.begin(), others.end());

  std::vector<Reason> reasons;
  if (const auto jump = before ? jump_between(*before, frame) : std::nullopt)
    reasons.push_back(*jump);
  if (pose->ambiguous)
    reasons.push_back({kWarning, "The pose is ambiguous, because " + why_ambiguous(*pose, frames)});
  for (const int id : tag_ids(*pose, TagUse::kDropped))
    reasons.push_back({kWarning, why_dropped(id, frames, setup)});
  for (const Doubt& doubt : frame.report.doubts)
    reasons.push_back({kWarning, "tagd doubts " + subject_of(doubt) + '.'});
  reasons.push_back(basis_of(frame));
  add_unused_tags(frame, setup.layout, reasons);
  return reasons;
}

bool has_dropped(const FrameReport& report, int id) {
  const LayoutPose* pose = main_pose_of(report);
  return pose != nullptr && std::ranges::count(tag_ids(*pose, TagUse::kDropped), id) > 0;
}

std::string subject_of(const Doubt& doubt) {
  constexpr std::array<const char*, kDoubtCauses.size()> kSubjects = {
      "the cabling",     "the mount",           "the tag size",   "the layout",
      "the calibration", "the robot's heading", "the time stamps"};
  return kSubjects.at(static_cast<std::size_t>(doubt.cause)) +
         (doubt.camera.empty() ? "" : " of " + doubt.camera);
}

}  // namespace tagd
