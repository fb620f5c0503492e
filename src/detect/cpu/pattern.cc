#include "detect/cpu/simd.h"
#include "detect/cpu/stages.h"

namespace tagd::cpu {

void fit_pattern(const GrayView& image, const FrameLens& lens, const CodebookView& book,
                 const TagFind& find, PatternFit& fit) {
  PatternFitter fitter;
  with_best_instructions([&](auto team) { fitter.fit(team, image, lens, book, find, fit); });
}

}  // namespace tagd::cpu
