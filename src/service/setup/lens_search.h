#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "calibrate/board/board.h"
#include "calibrate/lens/verdict.h"
#include "pipeline/frame.h"

namespace tagd {

struct LensProgress {
  int views = 0;
  double share_done = 0;
  std::vector<std::string> coverage = {};  ///< A text for each row of cells, with # if it is seen.
  std::string advice = {};
};

struct JudgedLens {
  std::string summary;
  LensVerdict verdict;
  std::string yaml;  ///< Empty if the verdict has a fault.
  std::string png;   ///< Of the coverage and the errors.
};

/// Null once no more are to be used.
using NextPicture = std::function<std::shared_ptr<const FrameBuffer>()>;

/// Looks for the board in each picture, until the views suffice. Nothing if it was stopped. Throws
/// Error if no lens fits, and in a build without OpenCV.
std::optional<JudgedLens> search_for_lens(const Board& board, FitModel model,
                                          const NextPicture& next,
                                          const std::function<void(LensProgress)>& tell,
                                          const std::stop_token& stop);

}  // namespace tagd
