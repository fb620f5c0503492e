#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "detect/backend/trace.h"
#include "detect/core/cluster.h"
#include "detect/core/decode.h"
#include "detect/core/view.h"
#include "detect/families/codebook.h"
#include "detect/pattern/fit_result.h"
#include "detect/pattern/tag_plane.h"
#include "detect/second_look/rescue.h"
#include "tagd/frame.h"

struct CUstream_st;

namespace tagd {

/// What to look for, and in which views.
struct SearchPlan {
  std::vector<View> views;  ///< At most kMaxViews.
  std::vector<Codebook> codebooks;
  std::optional<Family> decoy;  ///< Its tags are read only so that they pass for no others.
  bool is_mirrored = false;
  std::vector<int> ids;      ///< Sorted; none means all.
  bool is_thorough = false;  ///< Patterns are fitted, and suspects get a second look.
  std::optional<Lens> lens;

  /// Throws InputError if the lens was calibrated for frames of another shape.
  [[nodiscard]] FrameLens frame_lens(int width, int height) const {
    return lens ? FrameLens(lens_for_frame(*lens, width, height)) : FrameLens();
  }

  [[nodiscard]] bool looks_again() const {
    return is_thorough && std::ranges::any_of(codebooks, [](const Codebook& book) {
             return book.view().allows_second_look();
           });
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
  std::span<const TagFind> finds;  ///< In no order, and once per view that saw the tag.
  /// By find, if the plan is thorough; not set for a superseded one.
  std::span<const PatternFit> fits;
  std::span<const second_look::Rescue> rescues;  ///< In no order.
  bool buffers_grew;
  double decode_ms;
};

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
