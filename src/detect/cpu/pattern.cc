#include "detect/cpu/simd.h"
#include "detect/cpu/stages.h"
#include "detect/pattern/tag_fit.h"

namespace tagd::cpu {

void fit_pattern(const GrayView& image, const FrameLens& lens, const CodebookView& book,
                 const TagFind& find, const CellRows& hidden_rows, PatternFit& fit) {
  TagFitter fitter;
  with_best_instructions(
      [&](auto team) { fitter.fit(team, image, lens, book, find, hidden_rows, fit); });
}

}  // namespace tagd::cpu
