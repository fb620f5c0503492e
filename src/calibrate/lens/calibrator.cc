#include "calibrate/lens/calibrator.h"

#include <algorithm>

#include "base/text.h"
#include "calibrate/lens/unbend.h"
#include "calibrate/lens/verdict.h"

namespace tagd {
namespace {

constexpr int kEnoughViews = 30;
constexpr int kViewsBetweenFits = 8;

std::string what_to_check(const Board& board, bool are_markers_seen) {
  if (board.kind == BoardKind::kChessboard) {
    return "a chessboard must be seen whole, and --columns and --rows count its squares, not its "
           "inner corners";
  }
  const bool is_grid = board.kind == BoardKind::kAprilGrid;
  if (!are_markers_seen) {
    return std::string("check --board and ") + (is_grid ? "--family" : "--dictionary") +
           ", and that the board is near and sharp";
  }
  return std::string("check --columns and --rows, which may be swapped, --first_id, ") +
         (is_grid ? "and --tag_spacing" : "--marker_size and --legacy_pattern");
}

}  // namespace

Calibrator::Calibrator(const Board& board, FitModel model)
    : board_(board), model_(model), finder_(board) {}

bool Calibrator::add(const FrameView& frame, const std::string& name) {
  ++frames_;
  last_ = finder_.find(frame);
  if (last_.is_other_board) ++frames_with_other_board_;
  if (!last_.view) return false;

  const FrameSize size = {frame.width, frame.height};
  if (frames_with_board_ > 0 && size != size_) {
    throw InputError(name + " is " + size_text(size.width, size.height) +
                     " pixels, but the frames before it are " +
                     size_text(size_.width, size_.height));
  }
  size_ = size;
  ++frames_with_board_;
  last_.view->name = name;
  const bool is_new = picker_.offer(*last_.view, size_);
  if (is_new) ++views_since_fit_;
  return is_new;
}

std::optional<LensFit> Calibrator::try_fit() const {
  std::vector<BoardView> views = picker_.views();
  std::optional<LensFit> first = fit_lens(views, size_, model_);
  if (!first || board_.has_crossings()) return first;
  for (BoardView& view : views) unbend_tags(view, first->lens);
  return fit_lens(views, size_, model_);
}

bool Calibrator::has_enough() {
  if (views_since_fit_ < kViewsBetweenFits || share_of_enough() < 1) return false;
  views_since_fit_ = 0;
  const std::optional<LensFit> trial = try_fit();
  const std::vector<std::string> faults =
      trial ? judge(*trial).faults : std::vector<std::string>{"no lens fits yet"};
  last_fault_ = faults.empty() ? "" : faults.front();
  if (faults.empty()) frames_with_other_board_ = 0;  // The wrong sheet has been put away.
  return faults.empty();
}

double Calibrator::share_of_enough() const {
  return std::min(
      {1.0, 1.0 * view_count() / kEnoughViews, 1.0 * coverage().percent() / kGoodCoveragePercent});
}

std::string Calibrator::advice() const {
  if (last_.is_other_board) return "this is another board than the one that is expected";
  if (!last_.view) return "no board in sight";
  const FrameCoverage covered = coverage();
  if (covered.percent() < kGoodCoveragePercent) {
    return "move it to the frame's " + covered.emptiest_part();
  }
  return last_fault_.empty() ? "tilt it, and visit the frame's corners" : last_fault_;
}

std::string Calibrator::why_too_few() const {
  const std::string of_all = " of " + std::to_string(frames_) + " frames";
  if (frames_ == 0) return "no frame could be read";
  if (frames_with_other_board_ > frames_with_board_) {
    return "wrong board: in " + std::to_string(frames_with_other_board_) + of_all +
           " the markers are not in the order that the flags describe; " +
           what_to_check(board_, true);
  }
  if (frames_with_board_ == 0) {
    return "the board is in none" + of_all + "; " + what_to_check(board_, false);
  }
  return "too few views: the board is in " + std::to_string(frames_with_board_) + of_all +
         ", and the views that differ are " + std::to_string(view_count()) + " of the " +
         std::to_string(kMinViews) + " needed; move and tilt the board between frames";
}

LensFit Calibrator::fit() const {
  if (view_count() < kMinViews || frames_with_other_board_ > frames_with_board_) {
    throw InputError(why_too_few());
  }
  const std::optional<LensFit> result = try_fit();
  if (!result) {
    throw InputError(
        "no lens of this model fits the views; tilt the board in several directions, and check "
        "--model and the board's flags");
  }
  return *result;
}

}  // namespace tagd
