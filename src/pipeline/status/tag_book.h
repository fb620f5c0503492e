#pragma once

#include <set>

#include "calibrate/doubts/setup_check.h"
#include "formats/result/frame_report.h"
#include "pipeline/status/status.h"

namespace tagd {

/// Keeps how well each tag has lately agreed with the layout, and which are not in it.
class TagBook {
 public:
  static constexpr std::size_t kMaxStrangers = 32;

  explicit TagBook(Layout layout = {}) : layout_(std::move(layout)) {}

  void add(const FrameReport& report);
  void set_moved(std::span<const MovedTag> moved);

  [[nodiscard]] std::vector<TagStatus> statuses() const;
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// The warnings about tags that none has named before.
  std::vector<std::string> take_news();

 private:
  using Tag = std::pair<Family, int>;

  void add_residuals(const LayoutPose& pose);
  void add_strangers(const FrameReport& report);

  Layout layout_;
  std::map<Tag, TagStatus> tags_;
  std::map<Tag, MovedTag> moved_;
  std::map<Tag, int> strangers_;  ///< In how many frames each was seen.
  std::set<Tag> told_;
};

}  // namespace tagd
