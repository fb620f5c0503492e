#include "service/setup/lens_search.h"

#include "calibrate/lens/calibrator.h"
#include "calibrate/lens/fit_picture.h"
#include "formats/image/png_encoder.h"
#include "tagd/calibration.h"

namespace tagd {
namespace {

LensProgress progress_of(const Calibrator& calibrator) {
  LensProgress progress = {
      calibrator.view_count(), calibrator.share_of_enough(), {}, calibrator.advice()};
  const FrameCoverage coverage = calibrator.coverage();
  for (int row = 0; row < FrameCoverage::kRows; ++row) {
    std::string& cells = progress.coverage.emplace_back();
    for (int column = 0; column < FrameCoverage::kColumns; ++column)
      cells += coverage.holds(column, row) ? '#' : '.';
  }
  return progress;
}

}  // namespace

std::optional<JudgedLens> search_for_lens(const Board& board, FitModel model,
                                          const NextPicture& next,
                                          const std::function<void(LensProgress)>& tell,
                                          const std::stop_token& stop) {
  Calibrator calibrator(board, model);
  PixelPool pool;
  while (!calibrator.has_enough()) {
    const std::shared_ptr<const FrameBuffer> picture = next();
    if (!picture) break;
    try {
      picture->on_host(pool);
    } catch (const InputError&) {
      continue;  // The daemon counts it as corrupt.
    }
    calibrator.add(picture->on_host(pool).view, "the picture");
    tell(progress_of(calibrator));
  }
  if (stop.stop_requested()) return std::nullopt;

  const LensFit fit = calibrator.fit();
  const LensVerdict verdict = judge(fit);
  const FitPicture errors = draw_fit(fit);
  return JudgedLens{summary_of(fit), verdict, verdict.faults.empty() ? to_yaml(fit.lens) : "",
                    encode_rgb_png(errors.width, errors.height, errors.rgb.data())};
}

}  // namespace tagd
