#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "backend/trace.h"
#include "core/cluster.h"
#include "core/decode.h"
#include "core/view.h"
#include "families/codebook.h"
#include "tagd/frame.h"

namespace tagd {

/// What to look for, and in which views.
struct SearchPlan {
  std::vector<View> views;  ///< At most kMaxViews.
  std::vector<Codebook> codebooks;

  [[nodiscard]] Polarities polarities() const {
    Polarities wanted{};
    for (const Codebook& book : codebooks) {
      (book.view().reversed ? wanted.reversed : wanted.normal) = true;
    }
    return wanted;
  }
};

struct SearchResult {
  std::span<TagFind> finds;  ///< In no order, and once per view that saw the tag.
  bool buffers_grew;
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

  virtual void start(const FrameView& frame) = 0;

  /// Waits for the frame that was started. The result lasts until the next start.
  virtual SearchResult finish() = 0;

  /// Searches a frame, and copies out what each stage made.
  virtual Trace trace(const FrameView& frame) = 0;

  /// Searches a frame with a clock between the stages, which slows it a little.
  virtual std::vector<StageTime> time_stages(const FrameView& frame) = 0;
};

}  // namespace tagd
