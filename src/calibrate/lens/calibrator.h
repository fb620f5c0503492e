#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "calibrate/board/board_finder.h"
#include "calibrate/lens/frame_coverage.h"
#include "calibrate/lens/lens_fit.h"
#include "calibrate/lens/view_picker.h"

namespace tagd {

/// Takes one camera's frames, and gives its lens. Its memory does not grow with their number.
class Calibrator {
 public:
  /// Throws InputError for a bad board.
  Calibrator(const Board& board, FitModel model);

  /// Returns whether the frame gave a view unlike the others. Throws InputError if it shows the
  /// board, but has another size than the first that did.
  bool add(const FrameView& frame, const std::string& name);

  [[nodiscard]] int view_count() const { return static_cast<int>(picker_.views().size()); }
  [[nodiscard]] FrameCoverage coverage() const { return {picker_.views(), size_}; }

  /// Whether a live camera may stop: the views are many, well spread, and give a fit with no fault.
  /// It takes a fit to tell, so it looks again only after several new views.
  bool has_enough();

  /// How near the views' number and spread are to that, from 0 to 1.
  [[nodiscard]] double share_of_enough() const;

  /// What would help most, in a few words.
  [[nodiscard]] std::string advice() const;

  /// Throws InputError, with the cause, if there is none. The fit has yet to be judged.
  [[nodiscard]] LensFit fit() const;

 private:
  [[nodiscard]] std::optional<LensFit> try_fit() const;
  [[nodiscard]] std::string why_too_few() const;

  Board board_;
  FitModel model_;
  BoardFinder finder_;
  ViewPicker picker_;
  FrameSize size_;
  BoardSighting last_;
  std::int64_t frames_ = 0;
  std::int64_t frames_with_board_ = 0;
  std::int64_t frames_with_other_board_ = 0;
  int views_since_fit_ = 0;
  std::string last_fault_;  ///< Of the last fit that has_enough made.
};

}  // namespace tagd
