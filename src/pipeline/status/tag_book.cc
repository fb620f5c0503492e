#include "pipeline/status/tag_book.h"

#include <cmath>
#include <utility>

#include "base/text.h"

namespace tagd {
namespace {

/// A tag's figures are means over about this many of the latest poses.
constexpr std::int64_t kResidualMemory = 100;

/// A false tag shows up less often.
constexpr int kLeastFramesOfAStranger = 10;

double length_m(const MovedTag& tag) {
  return std::hypot(tag.shift_m[0], tag.shift_m[1], tag.shift_m[2]);
}

std::string of_moved(const MovedTag& tag) {
  const auto [x_m, y_m, z_m] = tag.shift_m;
  const char* way = std::abs(z_m) < std::hypot(x_m, y_m) ? "beside" : z_m > 0 ? "above" : "below";
  return "tag " + std::to_string(tag.id) + " seems to be " + with_decimals(100 * length_m(tag), 0) +
         " cm " + way + " its place in the layout; put it back, or add it to exclude_tags";
}

std::string of_strangers(const std::string& ids) {
  return "these tags are in view, but not in the layout, so they give no pose:" + ids;
}

}  // namespace

void TagBook::add(const FrameReport& report) {
  if (report.poses.camera)
    add_residuals(report.robot_pose ? *report.robot_pose : *report.poses.camera);
  if (!layout_.tags.empty() &&
      std::ssize(report.result.detections) >
          (report.poses.camera ? std::ssize(report.poses.camera->tags) : 0))
    add_strangers(report);
}

void TagBook::add_residuals(const LayoutPose& pose) {
  if (pose.ambiguous || pose.tags.size() < 2) return;  // A tag alone always agrees with itself.
  // A pose that rests on a tag that has moved says nothing against the others.
  if (std::ranges::any_of(pose.tags, [&](const TagResidual& seen) {
        return !seen.dropped && moved_.contains({seen.family, seen.id});
      }))
    return;
  for (const TagResidual& seen : pose.tags) {
    TagStatus& tag = tags_[{seen.family, seen.id}];
    const double share = 1.0 / static_cast<double>(std::min(++tag.samples, kResidualMemory));
    tag.residual_m += share * (seen.residual_m - tag.residual_m);
    tag.residual_px += share * (seen.residual_px - tag.residual_px);
    tag.dropped_share += share * ((seen.dropped ? 1 : 0) - tag.dropped_share);
  }
}

void TagBook::add_strangers(const FrameReport& report) {
  for (const Detection& seen : report.result.detections) {
    const auto is_it = [&](const LayoutTag& tag) {
      return tag.id == seen.id && tag.family.value_or(seen.family) == seen.family;
    };
    if (std::ranges::any_of(layout_.tags, is_it) ||
        std::ranges::count(report.unusable_ids, seen.id) > 0)
      continue;
    const Tag tag = {seen.family, seen.id};
    if (strangers_.size() == kMaxStrangers && !strangers_.contains(tag))
      std::erase_if(strangers_, [](const auto& entry) { return entry.second == 1; });
    if (strangers_.size() < kMaxStrangers || strangers_.contains(tag))
      strangers_[tag] = std::min(strangers_[tag] + 1, kLeastFramesOfAStranger);
  }
}

void TagBook::set_moved(std::span<const MovedTag> moved) {
  const auto before = std::exchange(moved_, {});
  for (const MovedTag& tag : moved) {
    moved_[{tag.family, tag.id}] = tag;
    if (before.contains({tag.family, tag.id})) continue;
    // So far, its neighbours have shared the blame.
    std::erase_if(tags_, [&](const auto& entry) { return entry.first != Tag(tag.family, tag.id); });
  }
}

std::vector<TagStatus> TagBook::statuses() const {
  std::map<Tag, TagStatus> all = tags_;
  for (const auto& [tag, moved] : moved_) all[tag].moved_m = length_m(moved);
  std::vector<TagStatus> statuses;
  for (auto& [tag, status] : all) {
    status.family = family_name(tag.first);
    status.id = tag.second;
    statuses.push_back(status);
  }
  return statuses;
}

std::vector<std::string> TagBook::warnings() const {
  std::vector<std::string> warnings;
  for (const auto& [tag, moved] : moved_) warnings.push_back(of_moved(moved));
  std::string ids;
  for (const auto& [tag, frames] : strangers_)
    ids += frames == kLeastFramesOfAStranger ? ' ' + std::to_string(tag.second) : "";
  if (!ids.empty()) warnings.push_back(of_strangers(ids));
  return warnings;
}

std::vector<std::string> TagBook::take_news() {
  std::vector<std::string> news;
  for (const auto& [tag, moved] : moved_) {
    if (told_.insert(tag).second) news.push_back(of_moved(moved));
  }
  std::string ids;
  for (const auto& [tag, frames] : strangers_)
    ids += frames == kLeastFramesOfAStranger && told_.insert(tag).second
               ? ' ' + std::to_string(tag.second)
               : "";
  if (!ids.empty()) news.push_back(of_strangers(ids));
  return news;
}

}  // namespace tagd
