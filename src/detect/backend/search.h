#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "detect/backend/trace.h"
#include "detect/core/cluster.h"
#include "detect/core/decode.h"
#include "detect/core/pattern_fit.h"
#include "detect/core/view.h"
#include "detect/families/codebook.h"
#include "tagd/frame.h"

struct CUstream_st;

namespace tagd {

/// What to look for, and in which views.
struct SearchPlan {
  std::vector<View> views;  ///< At most kMaxViews.
  std::vector<Codebook> codebooks;
  bool is_mirrored = false;
  std::vector<int> ids;  ///< Sorted; none means all.
  bool fits_patterns = false;
  std::optional<Lens> lens;

  /// Throws InputError if the lens was calibrated for frames of another shape.
  [[nodiscard]] FrameLens frame_lens(int width, int height) const {
    return lens ? FrameLens(lens_for_frame(*lens, width, height)) : FrameLens();
  }

  [[nodiscard]] Polarities polarities() const {
    Polarities wanted{};
    for (const Codebook& book : codebooks) {
      (book.view().reversed ? wanted.reversed : wanted.normal) = true;
    }
    return wanted;
  }
};

struct SearchResult {
  int width;  ///< Of the frame.
  int height;
  std::span<TagFind> finds;          ///< In no order, and once per view that saw the tag.
  std::span<const PatternFit> fits;  ///< For each find, if the plan fits patterns.
  bool buffers_grew;
  double decode_ms;
};

/// By id, then from the top, so that the rivals of a find lie together.
inline std::pair<int, float> rival_order(const TagFind& find) {
  return {find.id, center(find.corners).y};
}

inline void sort_rivals(std::span<TagFind> finds) { std::ranges::sort(finds, {}, rival_order); }

/// `finds` are as sort_rivals left them. A rival's centre lies within the find.
inline bool is_superseded(std::span<const TagFind> finds, const TagFind& find) {
  const auto [top, bottom] = std::ranges::minmax(find.corners, {}, &Vec2::y);
  const auto before = [&](float y) {
    return std::partition_point(finds.begin(), finds.end(), [&](const TagFind& other) {
      return rival_order(other) < std::pair<int, float>(find.id, y);
    });
  };
  return std::any_of(before(top.y - 1), before(bottom.y + 1),
                     [&](const TagFind& other) { return supersedes(other, find); });
}

struct StageTime {
  std::string_view stage;
  double ms;
};

/// A back end, with the buffers for one frame at a time. It keeps a reference to its plan. Frames
/// come checked, and with their stride filled in.
class Search {
 public:
  Search() = default;
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  virtual ~Search() = default;

  /// Holds the next frame back until the work that is on the stream now is done.
  virtual void follow(CUstream_st* stream) = 0;

  virtual void start(const FrameView& frame) = 0;

  /// Is done with the bytes when it returns. Throws InputError, or `finish` does.
  virtual void start_jpeg(std::span<const std::uint8_t> bytes) = 0;

  /// Waits for the frame that was started. The result lasts until the next start.
  virtual SearchResult finish() = 0;

  /// Searches a frame, and copies out what each stage made.
  virtual Trace trace(const FrameView& frame) = 0;

  /// Searches a frame with a clock between the stages, which slows it a little.
  virtual std::vector<StageTime> time_stages(const FrameView& frame) = 0;
};

}  // namespace tagd
